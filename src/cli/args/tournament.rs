//! The flags that set a tournament up.

use super::flags;
use crate::actions::find::BattleRef;
use crate::kinds::{SeedBy, Stations, Tiebreak, TournamentOptions, read_sides};
use crate::model::{Points, Side, read_points};

#[derive(clap::Args)]
#[group(skip)]
#[command(group = clap::ArgGroup::new("earlier").multiple(true).conflicts_with_all(["challengers", "all", "pick", "pick_file", "roster"]))]
pub struct TournamentArgs {
    /// People play the matches, and `tourney result` takes their results
    #[arg(long)]
    pub manual: bool,

    /// Seed by a formula, the highest first, by lot or by ratings [default: in the order given]
    #[arg(long, value_name = "FORMULA|random|history")]
    pub seed_by: Option<SeedBy>,

    /// With --seed-by history: go by simulated duels, even if the roster has real results
    #[arg(long)]
    pub simulated: bool,

    /// Deal the seeds into N battles, NAME-A and so on, of the event NAME
    #[arg(long, value_name = "N")]
    pub groups: Option<usize>,
    /// Take the fighters of finished battles, in their finishing order
    #[arg(long, value_name = "BATTLE", num_args = 1.., group = "earlier")]
    pub from_battle: Vec<BattleRef>,
    /// The same, with all battles of an event
    #[arg(long, value_name = "NAME", group = "earlier")]
    pub from_event: Option<String>,
    /// Take only the best N from each of the earlier battles
    #[arg(long, value_name = "N", requires = "earlier", value_parser = flags::positive())]
    pub advance: Option<usize>,
    /// Also take the best N of those who just missed --advance, such as the best third-placed
    #[arg(long, value_name = "N", requires = "advance", value_parser = flags::positive())]
    pub best: Option<usize>,

    /// A match is up to this many games, an odd number [default: as in the stage before, else 1]
    #[arg(long, value_name = "N")]
    best_of: Option<u32>,

    /// The same for the final of a knockout, or the grand final of a double [default: as --best-of]
    #[arg(long, value_name = "N")]
    finals_best_of: Option<u32>,
    /// In a knockout, the beaten semi-finalists play for third place
    #[arg(long)]
    third_place: bool,

    /// In a double, the grand final is never played again
    #[arg(long)]
    no_reset: bool,

    /// The rounds of a Swiss [default: as many as a knockout would take]
    #[arg(long, value_name = "N")]
    rounds: Option<u32>,

    /// How often each pair of a league meets [default: 1]
    #[arg(long, value_name = "N")]
    legs: Option<u32>,

    /// What a result is worth [default: 1,0.5,0 in a Swiss, 3,1,0 in a league]
    #[arg(long, value_name = "WIN,TIE,LOSS")]
    points: Option<Points>,

    /// What a bye of a Swiss is worth [default: a win]
    #[arg(long, value_name = "P", value_parser = read_points)]
    bye_points: Option<i64>,
    /// What ranks those who are level on points, in order
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = flags::named::<Tiebreak>())]
    tiebreak: Vec<Tiebreak>,
    /// Each round of a Swiss waits for `tourney amend --pair`, the first too
    #[arg(long)]
    hold: bool,
    /// The top seed's side in round 1 of a Swiss [default: a]
    #[arg(long, value_name = "SIDE", value_parser = flags::named::<Side>())]
    first_side: Option<Side>,
    /// What side a and side b are called on sheets and pages, such as White,Black
    #[arg(long, value_name = "A,B", value_parser = read_sides)]
    sides: Option<[String; 2]>,
    /// Give each match one of so many tables, courts or consoles, as they come free
    #[arg(long, value_name = "N")]
    stations: Option<u32>,
}

impl TournamentArgs {
    pub fn options(&self) -> TournamentOptions {
        TournamentOptions {
            best_of: self.best_of,
            finals_best_of: self.finals_best_of,
            is_manual: self.manual,
            has_third_place: self.third_place,
            has_no_reset: self.no_reset,
            rounds: self.rounds,
            legs: self.legs,
            points: self.points,
            bye_points: self.bye_points,
            is_held: self.hold,
            first_side: self.first_side,
            sides: self.sides.clone(),
            stations: self.stations.map(|count| Stations { first: 1, count }),
            seed_by: self.seed_by.clone(),
            tiebreaks: self.tiebreak.clone(),
        }
    }
}
