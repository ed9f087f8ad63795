//! The keywords whose checks need more than a comparison.

pub mod format;
