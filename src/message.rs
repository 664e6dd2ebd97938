//! Sentences for the user that name settings and actions, which each front end words in its own way.
//!
//! The command line writes a [`Setting`] as a flag and an [`Action`] as a command. A page would have a label and a link.

use std::cell::RefCell;
use std::fmt::{self, Display, Write};
use std::ops::AddAssign;

/// Like `format!`, but a positional argument may be a [`Setting`], an [`Action`] or another [`Message`].
macro_rules! message {
    ($format:literal $(, $argument:expr)* $(,)?) => {{
        let draft = $crate::message::MessageDraft::default();
        draft.finish(format_args!($format $(, draft.argument(&$argument))*))
    }};
}

/// Text for the user. It has no `Display`, so that nothing can print it without a [`MessageRenderer`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Message(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Part {
    Text(String),
    Setting(Setting, Option<String>),
    Action(Action),
}

/// How a front end words settings and actions.
pub trait MessageRenderer {
    fn setting(&self, setting: Setting, value: Option<&str>) -> String;
    fn action(&self, action: &Action) -> String;
}

/// Something that the user can do next. A number is the id of a battle or an experiment.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Start,
    StartKind(&'static str),
    StartManual,
    /// A battle whose results are enough to try ratings on.
    StartWithLuck,
    Resume(i64),
    Report(i64),
    Rate(i64),
    /// Takes back a tournament's last entry.
    Undo(i64),
    /// With the fighter's name, as are the next.
    Withdraw(i64, String),
    Forfeit(i64, String),
    /// Settings follow it in its message.
    Amend(i64),
    RateFighter {
        fighter: String,
        by_simulated: bool,
    },
    ImportRoster,
    UpdateRoster {
        roster: String,
        file: String,
    },
    /// Into this roster.
    ImportResults(Option<String>),
    /// Those of the battle with this name.
    ReplaceResults(String),
    Sweep,
    ResumeSweep(i64),
    Delete,
    DeleteBattle(i64),
    DeleteExperiment(i64),
    /// Battles, fighters or experiments.
    List(&'static str),
    /// The kind of file, and its name.
    ShowBuiltIn(&'static str, &'static str),
    /// For the roster with this name.
    WriteRules(String),
    TryQuery,
    DescribeViews,
}

/// An option that the user can give to an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Setting {
    Absent,
    Add,
    Adjust,
    Advance,
    All,
    As,
    At,
    Avoid,
    Battle,
    Best,
    BestOf,
    Budget,
    By,
    ByePoints,
    Challengers,
    Cull,
    Date,
    DateFormat,
    Decimal,
    Delimiter,
    Each,
    Encoding,
    Event,
    FailOutside,
    FinalsBestOf,
    FirstSide,
    ForgetFlags,
    Format,
    FramesEvery,
    From,
    FromBattle,
    FromEvent,
    Groups,
    Header,
    Hold,
    Key,
    Legs,
    Manual,
    Map,
    Method,
    MinSize,
    Name,
    Narration,
    NewLinks,
    NextRound,
    NoHeader,
    NoReset,
    Odds,
    Order,
    Output,
    Pair,
    Param,
    Pick,
    PickFile,
    PlacePoints,
    Points,
    Port,
    Range,
    Rejoin,
    Rename,
    Replace,
    Roster,
    Round,
    Rounds,
    Rules,
    Scenario,
    Section,
    Seed,
    SeedBy,
    Set,
    Sheet,
    Sides,
    Simulated,
    Size,
    SkipBad,
    SkipRows,
    Stations,
    Strikes,
    Swap,
    ThirdPlace,
    Ticks,
    Tiebreak,
    Top,
    Trials,
    Type,
    Vary,
    Versus,
    Void,
    Watch,
    Where,
    Withdraw,
}

impl Setting {
    pub fn with(self, value: impl Display) -> Message {
        Message(vec![Part::Setting(self, Some(value.to_string()))])
    }
}

impl Message {
    #[inline(never)]
    fn of_text(text: &dyn Display) -> Self {
        Self(vec![Part::Text(text.to_string())])
    }

    pub fn joined(messages: impl IntoIterator<Item = impl Into<Self>>, separator: &str) -> Self {
        let join = |all: Self, next: Self| message!("{}{separator}{}", all, next);
        messages
            .into_iter()
            .map(Into::into)
            .reduce(join)
            .unwrap_or_default()
    }

    /// Whether a front end has all the settings and actions that it names.
    pub fn names_only(
        &self,
        has_setting: fn(Setting) -> bool,
        has_action: fn(&Action) -> bool,
    ) -> bool {
        self.0.iter().all(|part| match part {
            Part::Text(_) => true,
            Part::Setting(setting, _) => has_setting(*setting),
            Part::Action(action) => has_action(action),
        })
    }

    pub fn render(&self, renderer: &dyn MessageRenderer) -> String {
        let word = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Setting(setting, value) => renderer.setting(*setting, value.as_deref()),
            Part::Action(action) => renderer.action(action),
        };
        self.0.iter().map(word).collect()
    }
}

impl<T: Display> From<T> for Message {
    fn from(text: T) -> Self {
        Self::of_text(&text)
    }
}

impl From<&Self> for Message {
    fn from(message: &Self) -> Self {
        message.clone()
    }
}

impl From<&&Self> for Message {
    fn from(message: &&Self) -> Self {
        Self::clone(message)
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        Self(vec![Part::Setting(setting, None)])
    }
}

impl From<&Setting> for Message {
    fn from(setting: &Setting) -> Self {
        (*setting).into()
    }
}

impl From<&Action> for Message {
    fn from(action: &Action) -> Self {
        Self(vec![Part::Action(action.clone())])
    }
}

impl<T: Into<Self>> AddAssign<T> for Message {
    fn add_assign(&mut self, more: T) {
        for part in more.into().0 {
            match (self.0.last_mut(), part) {
                // So that equal sentences are equal messages, however they were put together.
                (Some(Part::Text(text)), Part::Text(more)) => *text += &more,
                (_, part) => self.0.push(part),
            }
        }
    }
}

/// The message that `message!` is writing. Text and arguments are added in the order in which they are formatted.
#[derive(Default)]
pub struct MessageDraft(RefCell<Message>);

struct Argument<'a>(&'a MessageDraft, Message);

impl MessageDraft {
    pub fn argument(&self, argument: impl Into<Message>) -> impl Display {
        Argument(self, argument.into())
    }

    pub fn finish(mut self: &Self, format: fmt::Arguments) -> Message {
        // Neither writer can fail.
        _ = self.write_fmt(format);
        self.0.take()
    }
}

impl Write for &MessageDraft {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        *self.0.borrow_mut() += text;
        Ok(())
    }
}

impl Display for Argument<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A positional argument is text already, so only a named one can be rounded or padded.
        debug_assert!(f.precision().or(f.width()).is_none());
        *self.0.0.borrow_mut() += &self.1;
        Ok(())
    }
}
