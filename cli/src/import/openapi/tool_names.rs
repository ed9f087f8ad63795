//! Names for tools that every client accepts: short, in `snake_case`, and no two alike.

use std::collections::HashMap;

use toolspec_codegen::model::naming::snake;

use crate::import::names::UniqueNames;

/// Clients allow 64 characters, of which the longest prefix that they add, `mcp__api__`, takes 10.
const LONGEST: usize = 54;

/// Room for the number that tells two names apart.
const NUMBER: usize = "_1000".len();

/// The first words to go from a name that is too long.
const FILLERS: [&str; 9] = ["a", "an", "and", "by", "for", "in", "of", "the", "using"];

/// The name that an operation would have alone: its id, or else `get_pets_by_id` for `GET
/// /pets/{id}`.
pub fn wanted(id: Option<&str>, method: &str, path: &str) -> String {
    let from_route = || snake(&format!("{method} {}", path.replace('{', " by ")));
    let id = id.filter(|it| it.contains(char::is_alphanumeric));
    shortened(&id.map_or_else(from_route, snake), LONGEST)
}

/// A name for each operation, given the one that it wants and its method. The first to want a name
/// gets it. Another adds its method, if that differs, or else a number.
pub fn assign(wanted: Vec<(String, &str)>) -> Vec<String> {
    let mut names = UniqueNames::default();
    let mut first = HashMap::new();
    for (at, (name, _)) in wanted.iter().enumerate() {
        names.insert(name.clone());
        first.entry(name).or_insert(at);
    }
    let name = |(at, (name, method)): (usize, &(String, &str))| {
        let stem = match first[name] {
            holder if holder == at => return name.clone(),
            holder if wanted[holder].1 == *method => name.clone(),
            _ => format!("{name}_{}", method.to_ascii_lowercase()),
        };
        names.claim(&shortened(&stem, LONGEST - NUMBER), "_")
    };
    wanted.iter().enumerate().map(name).collect()
}

/// Drops fillers, and then words from the middle: the ends say most about what a tool does.
fn shortened(name: &str, longest: usize) -> String {
    if name.len() <= longest {
        return name.to_owned();
    }
    let words = name.split('_').enumerate();
    let words = words.filter(|(at, word)| *at == 0 || !FILLERS.contains(word));
    let mut words: Vec<&str> = words.map(|(_, word)| word).collect();
    // No more words than this can stay, so a very long name costs no more than a long one.
    if words.len() > longest {
        words.drain(longest / 2..words.len() - longest / 2);
    }
    while words.len() > 2 && words.join("_").len() > longest {
        words.remove(words.len() / 2);
    }
    let mut name = words.join("_");
    name.truncate(longest);
    name.trim_end_matches('_').to_owned()
}
