//! Turns names on the wire into identifiers, by rules that never depend on order.
//!
//! Each target language brings its own case style and reserved words; what a word is, and who wins
//! a collision, is decided here for all of them.

use std::collections::{HashMap, HashSet};

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use serde_json::Value;

/// Something that needs an identifier.
#[derive(Clone, Debug)]
pub struct Claim {
    /// The identifier that it would have alone.
    pub wanted: String,
    /// What identifies it in the spec, such as its name on the wire. Its suffix comes from this.
    pub key: String,
    /// In a collision the lowest rank wins, unless it is shared.
    pub rank: u8,
}

impl Claim {
    /// The claim of a field, tool or value called `wire`, which the spec may have given a `name`.
    pub fn new(wire: &str, declared: Option<&str>, spell: impl Fn(&str) -> String) -> Self {
        let wanted = spell(declared.unwrap_or(wire));
        let rank = match declared {
            Some(_) => 0,
            None if wanted == wire => 1,
            None if snake(wire) == wire => 2,
            None => 3,
        };
        Self {
            wanted,
            key: wire.to_owned(),
            rank,
        }
    }

    /// The claim of an enum's value.
    pub fn value(value: &Value, spell: impl Fn(&str) -> String) -> Self {
        match value {
            Value::String(text) => Self::new(text, None, spell),
            _ => Self {
                wanted: spell(&value_words(value)),
                key: format!("={value}"),
                rank: 4,
            },
        }
    }
}

/// Gives each claim an identifier of its own. Losers get `separator` and a suffix.
pub fn assign(claims: &[Claim], separator: &str) -> Vec<String> {
    let mut best: HashMap<&str, (u8, usize)> = HashMap::new();
    for claim in claims {
        let (rank, holders) = best.entry(&claim.wanted).or_insert((claim.rank, 0));
        if claim.rank < *rank {
            (*rank, *holders) = (claim.rank, 0);
        }
        *holders += usize::from(claim.rank == *rank);
    }
    let mut taken: HashSet<String> = claims.iter().map(|claim| claim.wanted.clone()).collect();
    let mut idents: Vec<String> = claims.iter().map(|claim| claim.wanted.clone()).collect();
    let mut losers: Vec<usize> = (0..claims.len())
        .filter(|&at| best[claims[at].wanted.as_str()] != (claims[at].rank, 1))
        .collect();
    // Two suffixes can collide too; sorting makes the outcome independent of the spec's order.
    losers.sort_by_key(|&at| &claims[at].key);
    for at in losers {
        let Claim { wanted, key, .. } = &claims[at];
        let stem = wanted.trim_end_matches('_');
        let mut suffix = fingerprint(key);
        idents[at] = loop {
            let ident = format!("{stem}{separator}{suffix:04}");
            if taken.insert(ident.clone()) {
                break ident;
            }
            suffix += 1;
        };
    }
    idents
}

/// Gives each claim an identifier that is none of `taken`.
pub fn assign_beside<T: AsRef<str>>(
    taken: &[T],
    claims: impl IntoIterator<Item = Claim>,
) -> Vec<String> {
    let held = taken
        .iter()
        .map(|name| Claim::new(name.as_ref(), Some(name.as_ref()), str::to_owned));
    let outranked = claims.into_iter().map(|claim| Claim {
        rank: claim.rank + 1,
        ..claim
    });
    let claims: Vec<Claim> = held.chain(outranked).collect();
    assign(&claims, "").split_off(taken.len())
}

/// Four digits from the 32-bit FNV-1a hash. Digits suit every case style.
fn fingerprint(key: &str) -> u32 {
    let hash = key.bytes().fold(0x811c_9dc5_u32, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    });
    hash % 10_000
}

/// `name` as `snake_case`.
pub fn snake(name: &str) -> String {
    starting_with_letter(words(name).to_snake_case(), "n")
}

/// `name` as `SCREAMING_SNAKE_CASE`.
pub fn screaming(name: &str) -> String {
    starting_with_letter(words(name).to_shouty_snake_case(), "N")
}

/// `name` as `UpperCamelCase`. One that is so already, like `HTTPServer`, is kept.
pub fn camel(name: &str) -> String {
    let is_camel = name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && name.bytes().any(|byte| byte.is_ascii_lowercase());
    let ident = match is_camel {
        true => name.to_owned(),
        false => starting_with_letter(words(name).to_upper_camel_case(), "N"),
    };
    // Rust cannot escape this one, and types have one name in every language.
    match ident.as_str() {
        "Self" => "SelfValue".to_owned(),
        _ => ident,
    }
}

fn starting_with_letter(ident: String, prefix: &str) -> String {
    match ident.starts_with(|c: char| c.is_ascii_digit()) {
        true => format!("{prefix}{ident}"),
        false => ident,
    }
}

/// `name` in ASCII, with at least one letter or digit.
fn words(name: &str) -> String {
    let ascii = deunicode::deunicode_with_tofu(name, " ");
    if let Some(rest) = ascii.strip_prefix(['+', '-'])
        && rest.starts_with(|c: char| c.is_ascii_digit())
    {
        return format!("{} {rest}", symbol(char::from(ascii.as_bytes()[0])));
    }
    if ascii.bytes().any(|byte| byte.is_ascii_alphanumeric()) {
        return ascii;
    }
    match name.is_empty() {
        true => "empty".to_owned(),
        false => name.chars().map(symbol).collect::<Vec<_>>().join(" "),
    }
}

fn symbol(symbol: char) -> String {
    let word = match symbol {
        ' ' => "space",
        '!' => "not",
        '#' => "hash",
        '$' => "dollar",
        '%' => "percent",
        '&' => "and",
        '*' => "star",
        '+' => "plus",
        ',' => "comma",
        '-' => "minus",
        '.' => "dot",
        '/' => "slash",
        ':' => "colon",
        '<' => "less",
        '=' => "equal",
        '>' => "greater",
        '?' => "question",
        '@' => "at",
        '^' => "caret",
        '_' => "underscore",
        '|' => "or",
        '~' => "tilde",
        other => return format!("u{:04x}", u32::from(other)),
    };
    word.to_owned()
}

/// Words for a value that is not a string.
pub fn value_words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string().replace('.', " point "),
        Value::Array(_) => "array".to_owned(),
        Value::Object(_) => "object".to_owned(),
        Value::Null | Value::Bool(_) => value.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fields(names: &[&str]) -> Vec<String> {
        let claims: Vec<_> = names.iter().map(|it| Claim::new(it, None, snake)).collect();
        assign(&claims, "_")
    }

    #[test]
    fn any_name_becomes_an_identifier() {
        for (name, as_snake, as_camel) in [
            ("caseId", "case_id", "CaseId"),
            ("HTTPServer", "http_server", "HTTPServer"),
            ("OPEN", "open", "Open"),
            ("$filter", "filter", "Filter"),
            ("2fa", "n2fa", "N2fa"),
            ("-1", "minus_1", "Minus1"),
            (">=", "greater_equal", "GreaterEqual"),
            ("", "empty", "Empty"),
            ("self", "self", "SelfValue"),
            ("名称", "ming_cheng", "MingCheng"),
            ("\u{200b}", "u200b", "U200b"),
        ] {
            assert_eq!((&*snake(name), &*camel(name)), (as_snake, as_camel));
        }
    }

    #[test]
    fn the_idiomatic_name_wins_in_any_order() {
        let forward = fields(&["user-id", "user_id", "userId"]);
        let mut backward = fields(&["userId", "user_id", "user-id"]);
        backward.reverse();
        assert_eq!(forward, backward);
        assert_eq!(forward[1], "user_id");
        assert_eq!(forward[0], fields(&["user-id", "user_id"])[0]);
        assert_eq!(forward.iter().collect::<HashSet<_>>().len(), 3);
    }
}
