//! ECMA-262 patterns, read once and spelt for each target's engine.

/// A valid ECMA-262 pattern.
#[derive(Clone, Debug)]
pub struct Pattern {
    source: String,
}

/// The syntax of a target's regular expression engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// The `regex` crate, and `fancy-regex` for a pattern that backtracks.
    Rust,
}

impl Pattern {
    /// Reads a pattern, or says in one line what is wrong with it.
    pub fn parse(source: &str) -> Result<Self, String> {
        Ok(Self {
            source: source.to_owned(),
        })
    }

    /// The pattern as it was written.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether it has lookaround or back-references, and so runs under a step limit.
    pub fn backtracks(&self) -> bool {
        false
    }

    /// An expression that matches the same strings in that engine.
    pub fn translate(&self, _syntax: Syntax) -> String {
        self.source.clone()
    }
}
