//! The text of a file, as JSON or YAML.

use anyhow::{Context, Result, anyhow};
use serde_json::Value;
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy};

/// As deep as serde_json reads.
const MAX_DEPTH: usize = 128;

/// With its aliases expanded, YAML may have a node for each of its bytes, and this many more.
const MAX_ALIASED_NODES: usize = 50_000;

/// Text that starts as JSON does is read as JSON, and any other as YAML. Errors have a line.
pub fn parse(text: &str) -> Result<Value> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    if is_json(text) {
        return serde_json::from_str(text).context("this is not JSON");
    }
    // The default budget suits configuration files, and refuses the description of a large API.
    let most = text.len() + MAX_ALIASED_NODES;
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH,
            max_events: 2 * most,
            max_nodes: most,
            max_aliases: most,
            max_anchors: most,
            max_merge_keys: most,
            max_total_scalar_bytes: 64 * most,
            enforce_alias_anchor_ratio: false,
        },
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        strict_booleans: true,
        null_as_string: true,
        leading_zero_numbers_as_strings: true,
        allow_numeric_underscores: false,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        with_snippet: false,
    };
    serde_saphyr::from_str_with_options(text, options)
        .map_err(|error| anyhow!("this is not JSON or YAML: {error}"))
}

/// Whether the text starts as a JSON object or list does.
pub fn is_json(text: &str) -> bool {
    text.trim_start_matches('\u{feff}')
        .trim_start()
        .starts_with(['{', '['])
}
