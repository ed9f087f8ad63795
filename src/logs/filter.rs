//! Deciding which entries a call is about.

use jiff::Timestamp;
use regex::{Regex, RegexBuilder};
use toolspec::ToolError;

use super::entry::Entry;
use crate::tools::{Level, LogFilter};

/// A [`LogFilter`], made ready to test many entries.
pub struct Filter {
    pub path: Option<String>,
    text: Option<Regex>,
    level: Option<Level>,
    since: Option<Timestamp>,
    until: Option<Timestamp>,
}

impl Filter {
    pub fn new(filter: LogFilter) -> Result<Self, ToolError> {
        let since = parse_time("$.since", filter.since)?;
        let until = parse_time("$.until", filter.until)?;
        if since
            .zip(until)
            .is_some_and(|(since, until)| until <= since)
        {
            return Err(ToolError::invalid_argument(
                "$.until",
                "must be later than since",
            ));
        }
        let literal = |text: String| {
            RegexBuilder::new(&regex::escape(&text))
                .case_insensitive(true)
                .build()
        };
        let text = filter.text.map(literal).transpose()?;
        Ok(Self {
            path: filter.path,
            text,
            level: filter.level,
            since,
            until,
        })
    }

    /// An entry that gives no level, or no time, fails a filter on it.
    pub fn accepts(&self, entry: &Entry) -> bool {
        self.text
            .as_ref()
            .is_none_or(|text| text.is_match(&entry.text))
            && self
                .level
                .is_none_or(|least| entry.level().is_some_and(|level| level >= least))
            && self
                .since
                .is_none_or(|since| entry.time().is_some_and(|time| time >= since))
            && self
                .until
                .is_none_or(|until| entry.time().is_some_and(|time| time < until))
    }
}

/// The spec has checked the format, but a timestamp has limits of its own, such as nine decimals.
fn parse_time(path: &str, text: Option<String>) -> Result<Option<Timestamp>, ToolError> {
    let time = text.map(|text| text.parse::<Timestamp>()).transpose();
    time.map_err(|error| ToolError::invalid_argument(path, error))
}
