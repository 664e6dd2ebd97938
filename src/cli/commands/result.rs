//! `tourney result`.

use chrono::NaiveDate;

use crate::actions::FrontEnd;
use crate::actions::enter::{enter, find_tournament};
use crate::actions::find::BattleRef;
use crate::cli::args::reading::ReadingArgs;
use crate::cli::args::{files, flags};
use crate::cli::context::Context;
use crate::cli::ui::{results, terminal};
use crate::error::{Error, Result};
use crate::input::results::{Destination, MAX_RESULTS_BYTES, read_results};
use crate::kinds::{EntryRequest, EntrySummary, ResultsFile};
use crate::model::words::{count, thousands};
use crate::model::{Claim, FighterRef, MatchId, MatchRef, ReportedResult, WrittenScore};
use crate::store::Access;
use std::path::{Path, PathBuf};

/// Enter the result of a tournament's match, correct one, or undo the last entry
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true).multiple(true))]
#[command(
    override_usage = "tourney result [OPTIONS] <BATTLE> [MATCH] --winner <FIGHTER>
       tourney result [OPTIONS] <BATTLE> [MATCH] --score <A-B>
       tourney result [OPTIONS] <BATTLE> [MATCH] --tie
       tourney result [OPTIONS] <BATTLE> [MATCH] --forfeit <FIGHTER>...
       tourney result [OPTIONS] <BATTLE> <MATCH> --date <DAY>
       tourney result [OPTIONS] <BATTLE> --withdraw <FIGHTER>
       tourney result [OPTIONS] <BATTLE> --undo
       tourney result [OPTIONS] <BATTLE> --file <FILE>"
)]
#[command(after_help = "Examples:
  tourney result cup 3 --score 2-1
  tourney result cup --winner Ann
  tourney result friday --board 2 --score ½-½
  tourney result cup 3 --score 1-2 --replace
  tourney result cup --file week.csv")]
pub struct ResultArgs {
    /// The tournament, by id or name
    battle: BattleRef,

    /// The number of the match [default: the one that the fighter has to play]
    #[arg(value_name = "MATCH", conflicts_with_all = ["withdraw", "file", "undo"])]
    number: Option<u32>,

    /// The match on this board of the pairing sheet
    #[arg(long, value_name = "N", conflicts_with_all = ["number", "withdraw", "file", "undo"])]
    board: Option<u32>,
    /// The round of that board [default: the one in play]
    #[arg(long, value_name = "N", requires = "board")]
    round: Option<u32>,
    /// Who won, by name or as id:123
    #[arg(long, value_name = "FIGHTER", group = "what")]
    winner: Option<FighterRef>,

    /// The score, side a first: 2-1, ½-½, sets as 11-9,11-5, or 2-2 (4-3); with --winner, the winner has the higher
    #[arg(long, value_name = "A-B", allow_hyphen_values = true, group = "what")]
    score: Option<WrittenScore>,

    /// Nobody won, and there is no score
    #[arg(long, group = "what", conflicts_with_all = ["winner", "score"])]
    tie: bool,

    /// Who did not play: one fighter, or both; with --score, the other is awarded that
    #[arg(long, value_name = "FIGHTER", num_args = 1..=2, group = "what", conflicts_with_all = ["winner", "tie"])]
    forfeit: Vec<FighterRef>,

    /// The day the match was played [default: today]; without a result, the day it is scheduled for
    #[arg(long, value_name = "DAY", value_parser = flags::day, group = "what", conflicts_with_all = ["withdraw", "file", "undo"])]
    date: Option<NaiveDate>,
    /// Who leaves the tournament, and forfeits all that is left
    #[arg(long, value_name = "FIGHTER", group = "what", conflicts_with_all = ["winner", "score", "tie", "forfeit", "replace"])]
    withdraw: Option<FighterRef>,

    /// Go back to before the last entry that still stands
    #[arg(long, group = "what", conflicts_with_all = ["winner", "score", "tie", "forfeit", "withdraw", "replace"])]
    undo: bool,

    /// Change the result of a match that is decided
    #[arg(long)]
    replace: bool,

    /// Go ahead even if later matches lose their results
    #[arg(short, long)]
    yes: bool,

    /// Enter the results in this table, all or none; - is standard input
    #[arg(long, group = "what", conflicts_with_all = ["winner", "score", "tie", "forfeit", "withdraw", "undo"], help_heading = "From a file")]
    file: Option<PathBuf>,

    #[command(flatten, next_help_heading = "From a file")]
    reading: ReadingArgs,
}

pub fn run(args: &ResultArgs, context: &Context) -> Result<()> {
    let store = context.open_existing(Access::Change)?;
    let battle = find_tournament(&store, &args.battle)?;

    let (request, unplayed) = match &args.file {
        Some(path) => read_file(path, &args.reading, context)?,
        None => (request(args, context)?, 0),
    };
    let summary = enter(context, &store, battle.id, &request, args.replace)?;
    match args.file {
        Some(_) => summarise_file(&summary, unplayed)?,
        None if summary.entered == 0 => {
            terminal::say("That result is there already, so nothing was entered.")?
        }
        None => {}
    }
    results::tell(&store, &battle, summary, context)
}

fn request(args: &ResultArgs, context: &Context) -> Result<EntryRequest> {
    let of_a_file =
        "--map --delimiter --encoding --sheet --header --no-header --skip-rows --date-format";
    context.refuse(&[of_a_file], "a result that is not from --file")?;
    if args.undo {
        return Ok(EntryRequest::Undo);
    }
    if let Some(fighter) = &args.withdraw {
        return Ok(EntryRequest::Withdraw(fighter.clone()));
    }
    let on_board = args.board.map(|board| MatchRef::Board {
        board,
        round: args.round,
    });
    let number = args.number.map(MatchId).map(MatchRef::Number).or(on_board);
    let has_result =
        args.winner.is_some() || args.score.is_some() || args.tie || !args.forfeit.is_empty();
    if let Some(day) = args.date.filter(|_| !has_result) {
        let unnamed = Error::usage("--date without a result needs its match")
            .hint("give the number of the match after the battle");
        return Ok(EntryRequest::Schedule(number.ok_or(unnamed)?, day));
    }
    if args.replace && args.board.is_some() && args.round.is_none() {
        let error =
            Error::usage("--replace needs the round of that board, since the next may have begun");
        return Err(error.hint("give --round N too"));
    }
    if args.replace && number.is_none() {
        let list = context
            .command("report --section matches")
            .operand(&args.battle);
        return Err(Error::usage("--replace needs the number of the match")
            .hint(format!("`{list}` shows the numbers")));
    }
    let claim = match (args.score.clone(), args.winner.clone()) {
        (written, _) if !args.forfeit.is_empty() => Claim::Forfeit {
            absent: args.forfeit.clone(),
            score: written.and_then(|written| written.score),
        },
        (Some(written), winner) => Claim::of_score(written, winner)
            .map_err(|fault| Error::usage(fault).hint("give --winner too"))?,
        (None, Some(winner)) => Claim::Win {
            winner,
            score: None,
        },
        (None, None) => Claim::TIE,
    };
    Ok(EntryRequest::Result(ReportedResult {
        number,
        sides: None,
        claim,
        played_on: args.date,
    }))
}

/// With the number of its rows that have no result yet.
fn read_file(
    path: &Path,
    reading: &ReadingArgs,
    context: &Context,
) -> Result<(EntryRequest, usize)> {
    let bytes = files::read(path, MAX_RESULTS_BYTES)?;
    let results = read_results(bytes, &reading.options(), Destination::Tournament)
        .map_err(|error| error.at(path.display()))?;
    results
        .notes
        .iter()
        .for_each(|note| context.warn(&Error::failed(note)));
    if !results.faults.is_empty() {
        let faulty = count(results.faults.len(), "faulty row");
        let cause = format!("{} has {faulty}, so nothing was entered", path.display());
        return Err(results.refusal(cause, &results.faults));
    }
    let file = ResultsFile {
        rows: results.rows,
        scheduled: results.scheduled,
        side_order: results.side_order,
        input: files::input(path),
    };
    Ok((EntryRequest::File(file), results.unplayed))
}

fn summarise_file(summary: &EntrySummary, unplayed: usize) -> Result<()> {
    let mut sentence = format!(
        "Entered {}",
        count(summary.entered - summary.scheduled, "result")
    );
    for (rows, why) in [
        (summary.repeated, "there already"),
        (unplayed, "not played yet"),
        (summary.scheduled, "of those given a day"),
    ] {
        if rows > 0 {
            sentence += &format!("; {} {why}", thousands(rows));
        }
    }
    terminal::say(sentence + ".")
}
