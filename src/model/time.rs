//! Times are stored in UTC. The days that people see are local.

use chrono::{DateTime, Local, NaiveDate, SecondsFormat, TimeDelta, Utc};

/// When something was entered, and in which time zone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryTime {
    /// In RFC 3339.
    pub utc: String,
    /// In minutes east of UTC. Release 2 did not keep it.
    pub utc_offset: Option<i64>,
}

impl EntryTime {
    pub fn now() -> Self {
        let now = Local::now();
        Self {
            utc: timestamp(now.to_utc()),
            utc_offset: Some((now.offset().local_minus_utc() / 60).into()),
        }
    }

    /// The day that it was for whoever entered it.
    pub fn day(&self) -> Option<NaiveDate> {
        let moment: DateTime<Utc> = self.utc.parse().ok()?;
        let Some(minutes) = self.utc_offset else {
            return Some(local_day(moment));
        };
        let there = moment.checked_add_signed(TimeDelta::try_minutes(minutes)?)?;
        Some(there.date_naive())
    }
}

/// A time as the database stores it: RFC 3339, to the second.
pub fn timestamp(moment: DateTime<Utc>) -> String {
    moment.to_rfc3339_opts(SecondsFormat::Secs, true)
}

pub fn now() -> String {
    timestamp(Utc::now())
}

pub fn local_day(moment: DateTime<Utc>) -> NaiveDate {
    moment.with_timezone(&Local).date_naive()
}

pub fn today() -> NaiveDate {
    local_day(Utc::now())
}
