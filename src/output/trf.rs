//! Writes FIDE's Tournament Report File, with the extensions that pairing programs read.

use std::io::Write;

use itertools::Itertools;

use crate::error::Result;
use crate::model::words::printable;
use crate::model::{Points, Side, TRF_FACTS, TrfEvent, TrfPlayer, TrfResult, TrfRound, in_points};

pub fn write(out: &mut dyn Write, event: &TrfEvent) -> Result<()> {
    let mut lines = vec![format!("012 {}", printable(&event.title))];
    let days = event.days.iter().flatten();
    for (code, day) in [("042", days.clone().min()), ("052", days.clone().max())] {
        lines.extend(day.map(|day| format!("{code} {}", day.format("%Y/%m/%d"))));
    }
    let rated = event
        .players
        .iter()
        .filter(|player| !player.facts[2].is_empty());
    lines.push(format!("062 {}", event.players.len()));
    lines.push(format!("072 {}", rated.count()));
    lines.push("092 Individual: Swiss-System".to_owned());
    if days.count() > 0 {
        let mut cells = event
            .days
            .iter()
            .map(|day| day.map_or(" ".repeat(8), |day| day.format("%y/%m/%d").to_string()));
        lines.push(format!("{:91}{}", "132", cells.join("  ")));
    }
    lines.extend(
        event
            .players
            .iter()
            .zip(1..)
            .map(|(player, number)| player_line(player, number)),
    );
    lines.extend(event.rounds.map(|rounds| format!("XXR {rounds}")));
    lines.extend(
        event
            .first_side
            .map(|side| format!("XXC {}", side.of(["white1", "black1"]))),
    );
    let Points {
        win,
        tie,
        loss,
        bye,
    } = event.points;
    if event.states_points {
        let worths = [('W', win), ('D', tie), ('L', loss), ('A', 0), ('P', bye)];
        let mut worths = worths
            .iter()
            .map(|(letter, worth)| format!("{letter}{:>4}", points(*worth)));
        lines.push(format!("162  {}", worths.join("    ")));
    }
    lines.extend(
        event
            .avoided
            .iter()
            .map(|[a, b]| format!("XXP {} {}", a + 1, b + 1)),
    );
    lines
        .iter()
        .try_for_each(|line| Ok(write!(out, "{}\r\n", line.trim_end())?))
}

/// With one decimal, or as many as fit four columns.
fn points(hundredths: i64) -> String {
    let forms = [
        format!("{:?}", in_points(hundredths)),
        format!("{:.1}", in_points(hundredths)),
    ];
    let fitting = forms.into_iter().find(|text| text.len() <= 4);
    fitting.unwrap_or_else(|| format!("{:.0}", in_points(hundredths)))
}

fn player_line(player: &TrfPlayer, number: usize) -> String {
    let mut line = vec![' '; 89];
    let mut put = |[first, last]: [usize; 2], text: &str, is_to_the_right: bool| {
        let letters = printable(text).chars().take(last + 1 - first).collect_vec();
        let start = if is_to_the_right {
            last - letters.len()
        } else {
            first - 1
        };
        line[start..start + letters.len()].copy_from_slice(&letters);
    };
    put([1, 8], &format!("001 {number:4}"), false);
    put([15, 47], &player.name, false);
    for ((_, columns), fact) in TRF_FACTS.iter().zip(&player.facts) {
        put(*columns, fact, columns[0] != 70);
    }
    put(
        [81, 84],
        &player.points.map(points).unwrap_or_default(),
        true,
    );
    put([86, 89], &player.place.iter().join(""), true);
    let rounds = player
        .rounds
        .iter()
        .map(|round| format!("  {}", round_cell(*round)));
    String::from_iter(line) + &rounds.collect::<String>()
}

fn round_cell(round: TrfRound) -> String {
    use TrfResult::*;
    match round {
        TrfRound::Blank => " ".repeat(8),
        TrfRound::Bye => "0000 - U".to_owned(),
        TrfRound::Absent(Win | ForfeitWin) => "0000 - F".to_owned(),
        TrfRound::Absent(Tie) => "0000 - H".to_owned(),
        TrfRound::Absent(Loss | ForfeitLoss) => "0000 - Z".to_owned(),
        TrfRound::Game { foe, side, result } => {
            let result = result.map_or(' ', |result| match result {
                Win => '1',
                Tie => '=',
                Loss => '0',
                ForfeitWin => '+',
                ForfeitLoss => '-',
            });
            format!(
                "{:4} {} {result}",
                foe + 1,
                if side == Side::A { 'w' } else { 'b' }
            )
        }
    }
}
