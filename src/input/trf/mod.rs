//! Reads FIDE's Tournament Report File: TRF16, the extensions of pairing programs, and what TRF26 adds to a Swiss.

mod days;
mod player;
mod settings;

use std::collections::BTreeMap;

use encoding_rs::Encoding;

use self::player::read_player;
use self::settings::{TrfSettings, read_setting};
use super::RowFault;
use super::table::decode;
use crate::error::{Error, Result};
use crate::message::Message;
use crate::model::words::count;
use crate::model::{TrfEvent, TrfPlayer, TrfResult, TrfRound};

pub const MAX_TRF_BYTES: u64 = 16 << 20;
const MOST_ROUNDS: usize = 99;

/// Whether a file has a player's line of a TRF, whatever it is called.
pub fn looks_like_trf(bytes: &[u8]) -> bool {
    let is_player = |line: &[u8]| {
        line.len() > 47
            && line.starts_with(b"001 ")
            && line[7].is_ascii_digit()
            && line[8] == b' '
            && (line[4] == b' ' || line[4].is_ascii_digit())
    };
    bytes.split(|byte| b"\r\n".contains(byte)).any(is_player)
}

/// The event, and notes on what was guessed or changed. A file with any faulty line is refused.
pub fn read_trf(
    bytes: Vec<u8>,
    encoding: Option<&'static Encoding>,
) -> Result<(TrfEvent, Vec<Message>)> {
    let mut notes = Vec::new();
    let (text, _) = decode(bytes, encoding, &mut notes)?;
    let (mut settings, mut by_number, mut faults) =
        (TrfSettings::default(), BTreeMap::new(), Vec::new());
    for (line, text) in (1..).zip(text.lines()) {
        let read = match text.get(..3) {
            Some("001") => read_player(text, line, &mut notes).and_then(|(number, player)| {
                match by_number.insert(number, player) {
                    Some(earlier) => Err(format!(
                        "the start number {number} is on line {} too",
                        earlier.line
                    )),
                    None => Ok(()),
                }
            }),
            Some(code) => read_setting(code, &text[3..], line, &mut settings),
            None => Ok(()),
        };
        faults.extend(read.err().map(|problem| RowFault {
            line,
            problem: problem.into(),
        }));
    }
    refuse(&faults)?;
    if by_number.len() < 2 {
        let error = Error::failed(format!(
            "it has {}, and a Swiss needs two",
            count(by_number.len(), "player")
        ));
        return Err(error.hint("a player is a line that starts with 001"));
    }
    let numbers = Vec::from_iter(by_number.keys().copied());
    if numbers.last() != Some(&numbers.len()) {
        notes.push(
            "its start numbers have gaps, so the players are numbered anew, in their order".into(),
        );
    }
    let mut players = Vec::from_iter(by_number.into_values());
    let index_of = |number: usize| {
        numbers
            .binary_search(&number)
            .map_err(|_| format!("there is no player with the start number {number}"))
    };
    for player in &mut players {
        for (round, number) in player.rounds.iter_mut().zip(1..) {
            if let TrfRound::Game { foe, .. } = round {
                let fault = |problem| RowFault {
                    line: player.line,
                    problem: message!("in round {number}, {}", problem),
                };
                faults.extend(index_of(*foe).map(|index| *foe = index).err().map(fault));
            }
        }
    }
    refuse(&faults)?;
    let event = settings
        .into_event(players, &index_of, &mut notes)
        .map_err(|fault| refusal(&[fault]))?;
    refuse(&disagreements(&event))?;
    notes.dedup();
    Ok((event, notes))
}

fn refuse(faults: &[RowFault]) -> Result<()> {
    if faults.is_empty() {
        Ok(())
    } else {
        Err(refusal(faults))
    }
}

fn refusal(faults: &[RowFault]) -> Error {
    Error::failed("this TRF cannot be read, so nothing was imported")
        .details(RowFault::summary(faults))
        .hint("mend it in the program that wrote it, and export it again")
}

/// The games that their two players do not tell alike, and those that lack a result though a later round is paired.
fn disagreements(event: &TrfEvent) -> Vec<RowFault> {
    use TrfResult::*;
    let rounds = event.rounds_paired();
    let problem = |own: usize, player: &TrfPlayer, index: usize| {
        let TrfRound::Game { foe, side, result } = player.round(index) else {
            return None;
        };
        let (name, line) = (&event.players[foe].name, event.players[foe].line);
        let TrfRound::Game {
            foe: back,
            side: foes_side,
            result: foes_result,
        } = event.players[foe].round(index)
        else {
            return Some(format!(
                "it meets {name}, who has no game then (line {line})"
            ));
        };
        let goes_together = matches!(
            (result, foes_result),
            (None, None)
                | (Some(Win), Some(Loss))
                | (Some(Loss), Some(Win))
                | (Some(Tie), Some(Tie))
                | (Some(ForfeitWin | ForfeitLoss), Some(ForfeitLoss))
                | (Some(ForfeitLoss), Some(ForfeitWin))
        );
        Some(match () {
            () if foe == own => "it meets itself".to_owned(),
            () if back != own => format!("it meets {name}, who has another foe then (line {line})"),
            () if own > foe => return None,
            () if side == foes_side => {
                format!("it has the same colour as its foe, {name} (line {line})")
            }
            () if !goes_together => {
                format!("its result does not go with that of its foe, {name} (line {line})")
            }
            () if result.is_none() && index + 1 < rounds => {
                format!("its game with {name} has no result, though a later round is paired")
            }
            () => return None,
        })
    };
    let mut faults = Vec::new();
    for (own, player) in event.players.iter().enumerate() {
        let problems = (0..rounds).filter_map(|index| {
            Some(message!(
                "in round {}, {}",
                index + 1,
                problem(own, player, index)?
            ))
        });
        faults.extend(problems.map(|problem| RowFault {
            line: player.line,
            problem,
        }));
    }
    faults
}
