//! Messages in the pages' own words: a setting is the label of its field, and advice that no page can follow is left out.

use heck::ToTitleCase;
use itertools::{Itertools, chain};

use crate::error::Error;
use crate::message::{Action, Message, MessageRenderer, Setting};
use crate::model::words::{capitalised, shortlist};
use crate::report::Report;

/// The pages' [`MessageRenderer`].
pub struct PageWords;

/// `None` for a setting that no page has.
pub fn label(setting: Setting) -> Option<&'static str> {
    use Setting::*;
    Some(match setting {
        Absent => "Miss a round",
        Add => "Add a latecomer",
        Adjust => "Give or take points",
        Advance => "How many go on from each",
        Avoid => "Keep two apart",
        Best => "And the best of the rest",
        BestOf => "Best of",
        ByePoints => "Points for a bye",
        Challengers => "Draw only so many",
        Delimiter => "Between the cells",
        Encoding => "Encoding",
        Event => "Event",
        FinalsBestOf => "The final is best of",
        FramesEvery => "Store a frame every",
        Groups => "Groups",
        Header | NoHeader => "First row",
        Hold => "I pair each round when I am ready",
        Legs => "Legs",
        Manual => "Results come from",
        Map => "Columns to take",
        Name => "Name",
        NoReset => "Only one grand final",
        Order => "Settle a shared place",
        Pair => "Pair round",
        PlacePoints => "Points for places",
        Points => "Points",
        Rejoin => "Come back",
        Rename => "Change a name",
        Roster => "Roster",
        Round => "Round",
        Rounds => "Rounds",
        Rules => "Rules",
        Scenario => "Scenario",
        Seed => "Random seed",
        SeedBy => "Seed by",
        Set => "Changed values",
        Sheet => "Sheet",
        Sides => "Names of the sides",
        Simulated => "Go by simulated duels",
        SkipBad => "Leave faulty rows out",
        SkipRows => "Rows to pass over",
        Stations => "Stations (tables or courts)",
        Swap => "Swap two",
        ThirdPlace => "Play for third place",
        Ticks => "Ticks",
        Tiebreak => "Tie-breaks",
        Void => "Strike out the matches of one who withdrew",
        Where => "Only those where",
        Withdraw => "Withdraw",
        _ => return None,
    })
}

/// The page or the button for an action, if there is one.
fn place(action: &Action) -> Option<&'static str> {
    Some(match action {
        Action::Start | Action::StartKind(_) | Action::StartManual | Action::StartWithLuck => {
            "Start"
        }
        Action::Amend(_) => "Manage",
        Action::Undo(_) => "Undo",
        Action::Withdraw(..) => "Withdraw",
        _ => return None,
    })
}

impl MessageRenderer for PageWords {
    fn setting(&self, setting: Setting, value: Option<&str>) -> String {
        let label =
            label(setting).map_or_else(|| format!("{setting:?}").to_title_case(), str::to_owned);
        match value {
            Some(value) => format!("“{label}” as {value}"),
            None => format!("“{label}”"),
        }
    }

    fn action(&self, action: &Action) -> String {
        place(action).unwrap_or("the command line").to_owned()
    }
}

fn can_be_followed(advice: &Message) -> bool {
    advice.names_only(
        |setting| label(setting).is_some(),
        |action| place(action).is_some(),
    )
}

/// With quotes for the backticks of a terminal.
fn quoted(message: &Message) -> String {
    let text = message.render(&PageWords);
    if text.matches('`').count() % 2 == 1 {
        return text;
    }
    let quote = |(at, part): (usize, &str)| match at % 2 == 1 && !part.contains('“') {
        true => format!("“{part}”"),
        false => part.to_owned(),
    };
    text.split('`').enumerate().map(quote).join("")
}

fn sentence(message: &Message) -> String {
    let text = quoted(message);
    // A file's name stays as it is.
    let starts_with_word = text
        .split(' ')
        .next()
        .is_some_and(|first| !first.contains('.'));
    let text = if starts_with_word {
        capitalised(&text)
    } else {
        text
    };
    if text.ends_with(['.', '?', '!', ':']) {
        text
    } else {
        text + "."
    }
}

pub fn advice(message: &Message) -> Option<String> {
    can_be_followed(message).then(|| sentence(message))
}

/// Its cause, its details, and the hints that a page can follow.
pub fn sentences(error: &Error) -> Vec<String> {
    let details = shortlist(error.details.iter().map(quoted), error.details.len());
    chain!(
        [sentence(&error.cause)],
        details,
        error.hints.iter().filter_map(advice)
    )
    .collect()
}

/// Drops the sentences that only advise a command.
pub fn for_a_page(mut report: Report) -> Report {
    report.lead.retain(can_be_followed);
    report.caveat.take_if(|caveat| !can_be_followed(caveat));
    for section in &mut report.sections {
        section.notes.retain(can_be_followed);
    }
    report
}
