//! Reads a player's line of a TRF, whose fields stand in fixed columns.

use super::MOST_ROUNDS;
use crate::message::Message;
use crate::model::words::{excerpt, trimmed};
use crate::model::{Side, TRF_FACTS, TrfPlayer, TrfResult, TrfRound, read_points};

const NAME_ENDS: usize = 47;
const POINTS: [usize; 2] = [81, 84];
const FIRST_ROUND: usize = 92;

/// Its start number and the player, whose foes are still start numbers.
pub fn read_player(
    text: &str,
    line: u32,
    notes: &mut Vec<Message>,
) -> Result<(usize, TrfPlayer), String> {
    let letters = in_columns(text);
    let field = |[first, last]: [usize; 2]| {
        let letters = letters.iter().take(last).skip(first - 1);
        trimmed(&String::from_iter(letters)).to_owned()
    };
    let number = field([5, 8]).parse().ok().filter(|number| *number > 0);
    let number: usize = number.ok_or("it has no start number in the columns 5 to 8")?;
    let points = Some(field(POINTS).replace(',', ".")).filter(|points| !points.is_empty());
    let unread = |points: &str| {
        format!(
            "{} stands where the points belong, in the columns 81 to 84",
            excerpt(points)
        )
    };
    let points = points
        .map(|points| read_points(&points).map_err(|_| unread(&points)))
        .transpose()?;

    let cells = letters
        .get(FIRST_ROUND - 1..)
        .unwrap_or_default()
        .chunks(10);
    if cells.len() > MOST_ROUNDS {
        return Err(format!("it has more than {MOST_ROUNDS} rounds"));
    }
    let round = |(cell, round): (&[char], usize)| {
        let text = String::from_iter(cell);
        let unread = || {
            format!(
                "round {round} is {}, and not a start number, a colour and a result",
                excerpt(text.trim())
            )
        };
        read_round(cell, number, notes).ok_or_else(unread)
    };
    let name = Some(field([15, NAME_ENDS])).filter(|name| !name.is_empty());
    let player = TrfPlayer {
        line,
        name: name.unwrap_or_else(|| format!("Player {number}")),
        facts: TRF_FACTS.map(|(_, columns)| field(columns)),
        points,
        place: None,
        rounds: cells.zip(1..).map(round).collect::<Result<_, _>>()?,
    };
    Ok((number, player))
}

/// A letter for each column. Some programs pad a name by its bytes, which leaves one with accents too short.
fn in_columns(text: &str) -> Vec<char> {
    let text = text.trim_end();
    let by_letters = Vec::from_iter(text.chars());
    let Some((start, rest)) = text.split_at_checked(NAME_ENDS) else {
        return by_letters;
    };
    let by_bytes = Vec::from_iter(format!("{start:NAME_ENDS$}{rest}").chars());
    let misfits = |letters: &[char]| {
        let gaps = [48, 53, 57, 69, 80, 85, 90, 91, 96, 98].into_iter();
        let filled =
            gaps.filter(|column| letters.get(column - 1).is_some_and(|letter| *letter != ' '));
        filled.count()
            + usize::from(
                letters
                    .get(POINTS[1] - 1)
                    .is_some_and(|last| !last.is_ascii_digit()),
            )
    };
    if misfits(&by_bytes) < misfits(&by_letters) {
        by_bytes
    } else {
        by_letters
    }
}

/// `  26 w 1`, `0000 - H`, or blank.
fn read_round(cell: &[char], own: usize, notes: &mut Vec<Message>) -> Option<TrfRound> {
    use TrfResult::*;
    let at = |index: usize| cell.get(index).map_or(' ', char::to_ascii_uppercase);
    if [4, 6, 8, 9].map(at) != [' '; 4] {
        return None;
    }
    let foe = match String::from_iter((0..4).map(at)).trim() {
        "" => 0,
        number => number.parse().ok()?,
    };
    if foe == 0 {
        return Some(match at(7) {
            ' ' if (0..6).map(at).all(|letter| letter == ' ') => TrfRound::Blank,
            'U' | '+' | '1' | 'W' => TrfRound::Bye,
            'F' => TrfRound::Absent(Win),
            'H' | '=' | 'D' => TrfRound::Absent(Tie),
            'Z' | '-' | '0' | 'L' | ' ' => TrfRound::Absent(Loss),
            _ => return None,
        });
    }
    if "WDL".contains(at(7)) {
        notes.push("its games that are not rated (W, D, L) are read as any other game".into());
    }
    let result = match at(7) {
        '1' | 'W' => Some(Win),
        '=' | 'D' | '½' => Some(Tie),
        '0' | 'L' => Some(Loss),
        '+' => Some(ForfeitWin),
        '-' => Some(ForfeitLoss),
        ' ' | '*' => None,
        _ => return None,
    };
    let side = match (at(5), result) {
        ('W', _) => Side::A,
        ('B', _) => Side::B,
        // A forfeit gives no colour, so it needs none.
        ('-' | ' ', Some(ForfeitWin | ForfeitLoss)) => {
            if own < foe {
                Side::A
            } else {
                Side::B
            }
        }
        _ => return None,
    };
    Some(TrfRound::Game { foe, side, result })
}
