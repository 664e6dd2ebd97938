//! Turns the text of flags into checked values.

use crate::error::{Error, Result};
use crate::kinds::{self, Kind};
use crate::model::time::today;
use crate::model::{Named, Seed};
use crate::scenario::MAX_TICKS;
use chrono::{DateTime, Local, NaiveDate, NaiveDateTime, SubsecRound, TimeDelta, Utc};
use clap::ArgMatches;
use clap::builder::{
    PossibleValue, PossibleValuesParser, RangedI64ValueParser, RangedU64ValueParser,
    TypedValueParser,
};
use clap::parser::ValueSource;

pub fn named<T: Named + Send + Sync>() -> impl TypedValueParser<Value = T> {
    let names = PossibleValuesParser::new(T::ALL.iter().map(|variant| variant.name()));
    names.try_map(|name| T::from_name(&name.to_lowercase()).ok_or("unknown name"))
}

pub fn kind() -> impl TypedValueParser<Value = &'static Kind> {
    kind_hiding(|_| false)
}

/// Accepts `results` but hides it from the help, so that the refusal can advise `import`.
pub fn kind_to_play() -> impl TypedValueParser<Value = &'static Kind> {
    kind_hiding(Kind::is_imported)
}

fn kind_hiding(is_hidden: fn(&Kind) -> bool) -> impl TypedValueParser<Value = &'static Kind> {
    let value = |kind: &Kind| {
        PossibleValue::new(kind.name)
            .aliases(kind.aliases)
            .hide(is_hidden(kind))
    };
    let names = PossibleValuesParser::new(kinds::ALL.map(value));
    names.try_map(|name| {
        let is_meant = |kind: &&Kind| kind.is_called(&name);
        kinds::ALL.into_iter().find(is_meant).ok_or("unknown kind")
    })
}

pub fn seed() -> impl TypedValueParser<Value = Seed> {
    RangedI64ValueParser::<i64>::new().range(0..).map(Seed)
}

pub fn ticks() -> RangedU64ValueParser<u64> {
    RangedU64ValueParser::new().range(1..=MAX_TICKS)
}

pub fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

pub fn day(text: &str) -> Result<NaiveDate, &'static str> {
    let day = match text {
        "today" => Some(today()),
        "yesterday" => today().pred_opt(),
        "tomorrow" => today().succ_opt(),
        _ => text.parse().ok().filter(|_| text.find('-') == Some(4)),
    };
    day.ok_or("write a day as 2026-03-01, or as yesterday, today or tomorrow")
}

/// A day or a time without a zone is local, as the history shows it.
pub fn since(text: &str) -> Result<DateTime<Utc>, &'static str> {
    // Where the clocks go forward, a local time may not exist. The hour after it does.
    let local = |time: NaiveDateTime| {
        let on_the_clock = |time: NaiveDateTime| time.and_local_timezone(Local).earliest();
        let moment = on_the_clock(time).or_else(|| on_the_clock(time + TimeDelta::hours(1)));
        moment.map(|moment| moment.to_utc())
    };
    let midnight = |date: NaiveDate| local(date.and_hms_opt(0, 0, 0)?);
    let days_ago = |days: i64| Utc::now().checked_sub_signed(TimeDelta::try_days(days)?);
    let span = || {
        let (number, days) = [("d", 1), ("w", 7)]
            .into_iter()
            .find_map(|(unit, days)| Some((text.strip_suffix(unit)?, days)))?;
        days_ago(i64::from(number.parse::<u16>().ok()?) * days)
    };
    let clock = |layout: &str| {
        NaiveDateTime::parse_from_str(&text.replace('T', " "), layout)
            .ok()
            .and_then(local)
    };
    let moment: Option<DateTime<Utc>> = match text {
        "today" => midnight(today()),
        "yesterday" => today().pred_opt().and_then(midnight),
        // Or 01-02-03 would be a day in the year 1.
        _ if text.find('-') != Some(4) => span(),
        _ => text
            .parse()
            .ok()
            .and_then(midnight)
            .or_else(|| text.parse().ok())
            .or_else(|| clock("%F %T"))
            .or_else(|| clock("%F %R")),
    };
    let understood = "these are understood: 2026-03-01, \"2026-03-01 18:30\" (both in local time), 2026-03-01T18:30:00+01:00, today, yesterday, 7d, 2w";
    moment
        .map(|moment| moment.trunc_subsecs(0))
        .ok_or(understood)
}

/// Refuses a flag that does not apply to `what`.
pub fn refuse_if(is_given: bool, flag: &str, what: &str) -> Result<()> {
    let error = || Error::usage(format!("{flag} does not apply to {what}"));
    match is_given {
        true => Err(error().hint("leave it out; --help says what each flag is for")),
        false => Ok(()),
    }
}

/// Every flag of the command that was parsed, with whether it is given.
pub fn given(command: &clap::Command, matches: &ArgMatches) -> Vec<(String, bool)> {
    let own = command.get_arguments().filter_map(|arg| {
        let source = matches.value_source(arg.get_id().as_str());
        Some((
            format!("--{}", arg.get_long()?),
            source == Some(ValueSource::CommandLine),
        ))
    });
    let inner = matches
        .subcommand()
        .and_then(|(name, matches)| Some(given(command.find_subcommand(name)?, matches)));
    own.chain(inner.unwrap_or_default()).collect()
}
