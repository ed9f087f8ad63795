//! ECMA-262 patterns, parsed once and printed for each target's engine.
//!
//! Engines disagree on nearly every shorthand, so a translation uses none: `\d`, `.`, `\p{..}` and
//! case folding all become lists of code points. `jsonschema-regex` edits a pattern for one engine
//! only, and leaves `\b`, `[^]` and Annex B to it.

mod class;
mod counting;
mod escape;
mod guess;
mod in_schema;
mod parse;
mod print;
pub(crate) mod review;
#[cfg(test)]
mod tests;
mod tree;

use std::ops::RangeInclusive;
use std::sync::Arc;

use toolspec_core::table;

pub(crate) use self::in_schema::{patterns_in, patterns_in_subschemas};
use self::tree::Node;

/// The most characters in a pattern.
const LONGEST: usize = 100_000;

/// The largest automaton, by [`Node::automaton_size`], that every linear engine will build.
const LARGEST_AUTOMATON: u64 = 200_000;

/// A valid ECMA-262 pattern.
#[derive(Clone, Debug)]
pub struct Pattern {
    source: String,
    tree: Arc<Node>,
    engine: Engine,
}

/// What a pattern needs of the code that matches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Engine {
    /// Each language's linear engine runs it.
    Automaton,
    /// It is regular, but those engines refuse it, most often for the size of its counts.
    Counting,
    /// It has lookaround or back-references.
    Backtracking,
}

/// The syntax of a target's regular expression engine. None needs a flag or an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// What the runtime takes. For a pattern that an automaton can hold it is the syntax of the
    /// `regex` crate, which pydantic uses too.
    Rust,
    /// Go's `regexp`, for a pattern that an automaton can hold.
    Go,
    /// The `regex` module from PyPI, for any pattern.
    Python,
    /// .NET's, as Go's `github.com/dlclark/regexp2` reads it, for any pattern.
    DotNet,
}

impl Pattern {
    /// Reads a pattern, or says in one line what is wrong with it.
    ///
    /// It is read with the `u` flag unless it is valid only without. Either way it matches code
    /// points, never halves of one.
    pub fn parse(source: &str) -> Result<Self, String> {
        if source.chars().count() > LONGEST {
            return Err(format!("it is longer than {LONGEST} characters"));
        }
        let tree = parse::parse(source, true).or_else(|_| parse::parse(source, false))?;
        let backtracks = |node: &Node| matches!(node, Node::Around { .. } | Node::Reference(_));
        let engine = match tree.automaton_size() {
            Some(..=LARGEST_AUTOMATON) => Engine::Automaton,
            _ if tree.descendants().any(backtracks) => Engine::Backtracking,
            _ => Engine::Counting,
        };
        Ok(Self {
            source: source.to_owned(),
            engine,
            tree: Arc::new(tree),
        })
    }

    /// The pattern as it was written.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether it runs under a step limit: it has lookaround or back-references.
    pub fn backtracks(&self) -> bool {
        self.engine == Engine::Backtracking
    }

    pub(crate) fn engine(&self) -> Engine {
        self.engine
    }

    /// What the support code of TypeScript takes, and that of Python and Go for [`Engine::Counting`].
    pub(crate) fn json_tree(&self) -> String {
        counting::print(&self.tree, self.backtracks())
    }

    /// Whether it matches anywhere in `text`, within the step limit.
    pub fn matches(&self, text: &str) -> bool {
        let translated = self.translate(Syntax::Rust);
        let compiled = match self.engine {
            Engine::Automaton => toolspec_core::Pattern::linear(&self.source, &translated),
            Engine::Counting | Engine::Backtracking => {
                toolspec_core::Pattern::backtracking(&self.source, &translated)
            }
        };
        compiled.matches(text) == Ok(true)
    }

    /// An expression, in visible ASCII, that matches the same strings in that engine.
    pub fn translate(&self, syntax: Syntax) -> String {
        print::print(&self.tree, syntax, self.engine == Engine::Automaton)
    }

    /// Endless varied strings that are likely to match, the plainest first.
    ///
    /// Their lengths start from the least in `lengths` that the pattern allows. Lookaround and
    /// lengths are only aimed at, so check each string before relying on it.
    pub fn guesses(&self, lengths: RangeInclusive<u64>) -> impl Iterator<Item = String> + use<> {
        guess::guesses(Arc::clone(&self.tree), lengths)
    }
}

impl From<&Pattern> for table::Pattern {
    fn from(pattern: &Pattern) -> Self {
        Self {
            source: pattern.source.clone(),
            translated: pattern.translate(Syntax::Rust),
            backtracks: pattern.engine != Engine::Automaton,
        }
    }
}

impl From<&table::Pattern> for Pattern {
    fn from(pattern: &table::Pattern) -> Self {
        Self::parse(&pattern.source).expect("the table holds only patterns that parse")
    }
}
