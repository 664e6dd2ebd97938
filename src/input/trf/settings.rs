//! Reads the lines of a TRF that are no player's. One that bears on the pairing or the points is understood or refused.

use itertools::Itertools;

use super::MOST_ROUNDS;
use super::days::{TrfDays, readings};
use crate::input::{Message, RowFault};
use crate::message::Setting;
use crate::model::words::excerpt;
use crate::model::{Points, Side, TrfEvent, TrfPlayer, TrfResult, TrfRound, read_points};

/// The most pairs that may be kept apart, since each is an entry.
const MOST_AVOIDED: usize = 2000;

/// What those lines say, each with its line where it names players by start number.
#[derive(Default)]
pub struct TrfSettings {
    event: TrfEvent,
    days: TrfDays,
    /// The line that has the players paired in the order of their lines, and not of their numbers.
    by_rank: Option<u32>,
    has_tiebreaks: bool,
    /// With the first and the last round that it holds for.
    avoiding: Vec<(u32, [usize; 2], Vec<usize>)>,
    /// With its round, or `None` for the next.
    absences: Vec<(u32, Option<usize>, TrfResult, Vec<usize>)>,
    /// By the outcome's letter in a line 162.
    points: Vec<(u32, char, i64)>,
}

fn numbers<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<Vec<usize>, String> {
    let number = |word: &str| {
        word.parse()
            .map_err(|_| format!("{} is not a number", excerpt(word)))
    };
    words.into_iter().map(number).collect()
}

pub fn read_setting(
    code: &str,
    rest: &str,
    line: u32,
    settings: &mut TrfSettings,
) -> Result<(), String> {
    let (event, upper_case) = (&mut settings.event, rest.to_uppercase());
    let words = upper_case.split_whitespace().collect_vec();
    let not_understood = || {
        format!(
            "{code} {} is not understood, and bears on the pairing or the points",
            excerpt(rest.trim())
        )
    };
    let mut worth = |letter: char, points: &str| {
        let points = read_points(points).map_err(|_| not_understood())?;
        settings.points.push((line, letter, points));
        Ok::<_, String>(())
    };
    match (code, &words[..]) {
        (_, []) => {}
        ("082", [teams]) if teams.parse() == Ok(0) => {}
        ("092", _)
            if ["ROBIN", "BAKU", "ACCEL", "TEAM"]
                .iter()
                .any(|word| upper_case.contains(word)) =>
        {
            return Err(not_understood());
        }
        ("042", _) => settings.days.first = readings(rest).next(),
        ("052", _) => settings.days.last = readings(rest).next(),
        ("202" | "212", _) => settings.has_tiebreaks = true,
        ("XXC", _) if words.contains(&"RANK") => {
            settings.by_rank = Some(line);
            let others = words.iter().filter(|word| **word != "RANK").join(" ");
            return read_setting(code, &others, line, settings);
        }
        ("012", _) => event.title = rest.trim().to_owned(),
        ("013" | "082" | "300" | "310" | "320" | "330" | "352" | "362" | "801" | "802", _) => {
            return Err(format!(
                "{code} is for teams, and only a Swiss of single players can be imported"
            ));
        }
        ("XXA" | "250", _) => {
            return Err(format!(
                "{code} is for accelerated pairings, which tourney does not make"
            ));
        }
        ("192", [system])
            if !system.contains("DUTCH") && !system.contains("CUSTOM_SWISS")
                || system.contains("BAKU") =>
        {
            return Err(not_understood());
        }
        ("132", _) => {
            let cells = rest.chars().skip(88).chunks(10);
            settings.days.cells = cells
                .into_iter()
                .take(MOST_ROUNDS)
                .map(String::from_iter)
                .collect();
        }
        ("XXR" | "142", [rounds]) => {
            event.rounds = Some(rounds.parse().map_err(|_| not_understood())?)
        }
        ("XXC", ["WHITE1"]) | ("152", ["W"]) => event.first_side = Some(Side::A),
        ("XXC", ["BLACK1"]) | ("152", ["B"]) => event.first_side = Some(Side::B),
        ("XXP", _) => settings
            .avoiding
            .push((line, [1, usize::MAX], numbers(words)?)),
        ("260", [first, last, players @ ..]) => {
            let rounds = numbers([*first, *last])?;
            settings.avoiding.push((
                line,
                [rounds[0], rounds[1]],
                numbers(players.iter().copied())?,
            ));
        }
        ("XXZ", _) => settings
            .absences
            .push((line, None, TrfResult::Loss, numbers(words)?)),
        ("240", [kind @ ("F" | "H" | "Z"), round, players @ ..]) => {
            let result =
                [TrfResult::Win, TrfResult::Tie, TrfResult::Loss]["FHZ".find(kind).unwrap_or(2)];
            settings.absences.push((
                line,
                numbers([*round])?.pop(),
                result,
                numbers(players.iter().copied())?,
            ));
        }
        ("162", _) => {
            let letters = upper_case.matches(char::is_alphabetic).flat_map(str::chars);
            for (letter, points) in letters.zip(upper_case.split(char::is_alphabetic).skip(1)) {
                worth(letter, points)?;
            }
        }
        ("XXS", _) => {
            for word in &words {
                let (outcome, points) = word.split_once('=').ok_or_else(not_understood)?;
                let letter = match outcome {
                    "W" | "WW" | "BW" | "FW" | "FPB" => 'W',
                    "D" | "WD" | "BD" | "HPB" => 'D',
                    "L" | "WL" | "BL" => 'L',
                    "ZPB" | "FL" => 'A',
                    "PAB" => 'P',
                    _ => return Err(not_understood()),
                };
                worth(letter, points)?;
            }
        }
        ("BBW" | "BBD" | "BBL", [points]) => {
            worth(code.chars().last().unwrap_or_default(), points)?
        }
        ("BBZ" | "BBF", [points]) => worth('A', points)?,
        ("BBU", [points]) => worth('P', points)?,
        ("142" | "152" | "240" | "260" | "299", _) => return Err(not_understood()),
        _ if code.starts_with("XX")
            || code.starts_with("BB") && code.chars().all(|letter| letter.is_ascii_uppercase()) =>
        {
            return Err(not_understood());
        }
        _ => {}
    }
    Ok(())
}

impl TrfSettings {
    /// `index_of` finds a player by its start number.
    pub fn into_event(
        self,
        players: Vec<TrfPlayer>,
        index_of: &dyn Fn(usize) -> Result<usize, String>,
        notes: &mut Vec<Message>,
    ) -> Result<TrfEvent, RowFault> {
        let fault = |line: u32, problem: &str| RowFault {
            line,
            problem: problem.into(),
        };
        let mut event = TrfEvent {
            players,
            points: self.point_system()?,
            states_points: !self.points.is_empty(),
            ..self.event
        };
        let (paired, indices) = (event.rounds_paired(), |line, numbers: Vec<usize>| {
            let indices: Result<Vec<_>, _> = numbers.into_iter().unique().map(index_of).collect();
            indices.map_err(|problem| fault(line, &problem))
        });
        if let Some(line) = self
            .by_rank
            .filter(|_| !event.players.is_sorted_by_key(|player| player.line))
        {
            return Err(fault(
                line,
                "with `rank`, the players' lines have to be in the order of their start numbers",
            ));
        }
        if self.has_tiebreaks {
            notes.push(message!(
                "its tie-breaks are not read; {} gives them",
                Setting::Tiebreak
            ));
        }
        event.days = self.days.of_rounds(paired, notes);
        for (line, [first, last], numbers) in self.avoiding {
            let (players, all_rounds) = (
                indices(line, numbers)?,
                event.rounds.map_or(paired, |rounds| rounds as usize),
            );
            if last > paired && (first > paired + 1 || last < all_rounds)
                || event.avoided.len() + players.len().pow(2).saturating_sub(players.len()) / 2
                    > MOST_AVOIDED
            {
                return Err(fault(
                    line,
                    &format!(
                        "up to {MOST_AVOIDED} pairs can be kept apart, and only for all rounds that are left"
                    ),
                ));
            }
            let pairs = players
                .iter()
                .enumerate()
                .flat_map(|(at, &a)| players[..at].iter().map(move |&b| [a.min(b), a.max(b)]));
            event.avoided.extend(pairs.filter(|_| last > paired));
        }
        event.avoided.sort_unstable();
        event.avoided.dedup();
        for (line, round, result, numbers) in self.absences {
            let round =
                Some(round.unwrap_or(paired + 1)).filter(|round| (1..=MOST_ROUNDS).contains(round));
            let round = round.ok_or_else(|| fault(line, "there is no such round"))?;
            for index in indices(line, numbers)? {
                let rounds = &mut event.players[index].rounds;
                rounds.resize(rounds.len().max(round), TrfRound::Blank);
                if rounds[round - 1].is_paired() {
                    return Err(fault(
                        line,
                        &format!(
                            "{} is absent from round {round}, and is paired in it",
                            event.players[index].name
                        ),
                    ));
                }
                rounds[round - 1] = TrfRound::Absent(result);
            }
        }
        Ok(event)
    }

    fn point_system(&self) -> Result<Points, RowFault> {
        let given = |letter: char| {
            self.points
                .iter()
                .find(|one| one.1 == letter)
                .map(|one| one.2)
        };
        let usual = Points::CHESS;
        let win = given('W').unwrap_or(usual.win);
        let points = Points {
            win,
            tie: given('D').unwrap_or(usual.tie),
            loss: given('L').unwrap_or(usual.loss),
            bye: given('P').unwrap_or(win),
        };
        // X is for a result that is not known, which is not imported.
        let is_odd = |&&(_, letter, worth): &&(u32, char, i64)| match letter {
            'W' | 'D' | 'L' | 'P' => given(letter) != Some(worth),
            'A' | 'Z' => worth != 0,
            _ => letter != 'X',
        };
        let is_in_order = points.are_in_order() && (0..=win).contains(&points.bye);
        match self.points.iter().find(is_odd).or(self.points.first().filter(|_| !is_in_order)) {
            None => Ok(points),
            Some(&(line, ..)) => Err(RowFault {
                line,
                problem: "this scoring system is not supported: a win, a tie, a loss and the bye must each have one fixed value, with a win the highest, and a missed game must score 0".into(),
            }),
        }
    }
}
