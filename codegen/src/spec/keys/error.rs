//! The keys of a declared error.

use super::Holds::{Flag, Text};
use super::tool::SIGNATURE;
use super::{Keys, Others, key};

/// An error under `errors`.
pub const ERROR: Keys = Keys {
    place: "an error",
    others: Others::Refused,
    known: &[
        key(
            "description",
            Text,
            "What went wrong and what to do next. It is the message, unless a handler gives one.",
        )
        .required("description: What went wrong, and what to do next."),
        key(
            "data",
            SIGNATURE,
            "Details for programs, written as a tool's `output` is.",
        ),
        key("retryable", Flag, "The same call may succeed later."),
        key("name", Text, "What generated code calls the error."),
    ],
};
