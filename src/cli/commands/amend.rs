//! `tourney amend`.

use crate::actions::enter::{enter, find_tournament};
use crate::actions::find::BattleRef;
use crate::cli::context::Context;
use crate::cli::ui::results;
use crate::error::Result;
use crate::kinds::{AmendmentRequest, EntryRequest};
use crate::model::{FighterRef, read_points};
use crate::store::Access;

/// Change a tournament under way: who plays, who meets whom, or the table
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what"))]
#[command(group = clap::ArgGroup::new("missed").args(["add", "absent"]))]
#[command(override_usage = "tourney amend [OPTIONS] <BATTLE> <one amendment> [--pair]")]
#[command(after_help = "Examples:
  tourney amend friday --add Fay --points 0.5
  tourney amend friday --absent Bob --round 3
  tourney amend friday --rename Clio Cleo
  tourney amend spring --adjust Otters=-3 --why 'unregistered player'
  tourney result spring --undo")]
pub struct AmendArgs {
    /// The tournament, by id or name
    battle: BattleRef,
    /// Go ahead even if later matches lose their results
    #[arg(short, long)]
    yes: bool,

    /// Enter these late: fighters of the roster, or new names in a manual tournament
    #[arg(long, value_name = "NAME", num_args = 1.., group = "what", help_heading = "Who plays")]
    add: Vec<FighterRef>,
    /// Change a name, here and in the roster
    #[arg(long, value_names = ["OLD", "NEW"], num_args = 2, action = clap::ArgAction::Set, group = "what", help_heading = "Who plays")]
    rename: Vec<FighterRef>,
    /// Leave these out of one round of a Swiss
    #[arg(long, value_name = "NAME", num_args = 1.., group = "what", help_heading = "Who plays")]
    absent: Vec<FighterRef>,
    /// The round of --absent [default: the next to be paired]
    #[arg(long, value_name = "N", help_heading = "Who plays")]
    round: Option<u32>,
    /// The points for an absence, or a latecomer's total for the rounds missed [default: 0]
    #[arg(long, value_name = "P", value_parser = read_points, requires = "missed", help_heading = "Who plays")]
    points: Option<i64>,
    /// End a withdrawal, or call off an absence
    #[arg(long, value_name = "NAME", group = "what", help_heading = "Who plays")]
    rejoin: Option<FighterRef>,

    /// Pair the round of a Swiss that waits, or pair anew one that has no result
    #[arg(
        long,
        required_unless_present = "what",
        help_heading = "Who meets whom"
    )]
    pair: bool,
    /// These two are not to meet in a Swiss
    #[arg(long, value_names = ["NAME", "NAME"], num_args = 2, action = clap::ArgAction::Set, group = "what", help_heading = "Who meets whom")]
    avoid: Vec<FighterRef>,
    /// These two change places, in matches that have no result
    #[arg(long, value_names = ["NAME", "NAME"], num_args = 2, action = clap::ArgAction::Set, group = "what", conflicts_with = "pair", help_heading = "Who meets whom")]
    swap: Vec<FighterRef>,
    /// Make a Swiss longer or shorter
    #[arg(
        long,
        value_name = "N",
        group = "what",
        help_heading = "Who meets whom"
    )]
    rounds: Option<u32>,

    /// Give points, or with a minus take them away
    #[arg(long, value_name = "NAME=POINTS", value_parser = read_adjustment, group = "what", help_heading = "The table")]
    adjust: Option<(FighterRef, i64)>,
    /// The reason for --adjust, which stands below the table
    #[arg(long, value_name = "TEXT", help_heading = "The table")]
    why: Option<String>,
    /// Settle a shared place: these go first, in this order
    #[arg(long, value_name = "NAME", num_args = 1.., group = "what", help_heading = "The table")]
    order: Vec<FighterRef>,
    /// Leave all matches of one who has withdrawn out of a league's table
    #[arg(long, value_name = "NAME", group = "what", help_heading = "The table")]
    void: Option<FighterRef>,
}

fn read_adjustment(text: &str) -> Result<(FighterRef, i64), String> {
    let (name, points) = text
        .rsplit_once('=')
        .ok_or("write a name, `=` and the points, as in Ann=-1")?;
    Ok((name.parse()?, read_points(points)?))
}

pub fn run(args: &AmendArgs, context: &Context) -> Result<()> {
    if args.absent.is_empty() {
        context.refuse(&["--round"], "an amendment other than --absent")?;
    }
    if args.adjust.is_none() {
        context.refuse(&["--why"], "an amendment other than --adjust")?;
    }
    let store = context.open_existing(Access::Change)?;
    let battle = find_tournament(&store, &args.battle)?;
    let request = EntryRequest::Amend {
        amendment: args.amendment(),
        then_pairs: args.pair,
    };
    let summary = enter(context, &store, battle.id, &request, false)?;
    results::tell(&store, &battle, summary, context)
}

impl AmendArgs {
    fn amendment(&self) -> Option<AmendmentRequest> {
        use AmendmentRequest::*;
        let some = |fighters: &[FighterRef]| (!fighters.is_empty()).then(|| fighters.to_vec());
        let two = |fighters: &[FighterRef]| <[FighterRef; 2]>::try_from(fighters.to_vec()).ok();
        let (round, points, why) = (self.round, self.points.unwrap_or(0), self.why.clone());
        let given = [
            some(&self.add).map(|fighters| Add { fighters, points }),
            two(&self.rename).map(|[fighter, name]| Rename { fighter, name }),
            some(&self.absent).map(|fighters| Absent {
                fighters,
                round,
                points,
            }),
            self.rejoin.clone().map(Rejoin),
            two(&self.avoid).map(Avoid),
            two(&self.swap).map(Swap),
            self.rounds.map(Rounds),
            self.adjust.clone().map(|(fighter, points)| Adjust {
                fighter,
                points,
                why,
            }),
            some(&self.order).map(Order),
            self.void.clone().map(Void),
        ];
        given.into_iter().flatten().next()
    }
}
