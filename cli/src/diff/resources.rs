//! Pairs the resources of two versions, and compares their URIs and their content.

use std::collections::HashMap;

use toolspec_codegen::model::Resource;
use toolspec_core::uri_template::UriTemplate;

use super::change::{Change, Code, difference, quoted};

/// What became of each resource.
pub struct Pairing<'a> {
    /// The old and the new version of each that both have, in the old order.
    pub pairs: Vec<[&'a Resource; 2]>,
    pub removed: Vec<&'a Resource>,
    pub added: Vec<&'a Resource>,
}

/// Clients know a resource by its URI, so a name pairs only those that their URIs do not.
pub fn pair<'a>(old: &'a [Resource], new: &'a [Resource]) -> Pairing<'a> {
    let keys: [fn(&Resource) -> String; 3] = [
        |it| it.uri.value.outline(),
        |it| it.uri.value.without_query().outline(),
        |it| it.tool.name.clone(),
    ];
    let mut unpaired = Vec::from_iter(new.iter().map(Some));
    let mut partners: Vec<Option<&Resource>> = vec![None; old.len()];
    for key in keys {
        let places = unpaired.iter().enumerate();
        let places = places.filter_map(|(at, it)| Some((key((*it)?), at)));
        let places: HashMap<String, usize> = places.collect();
        for (resource, partner) in old.iter().zip(&mut partners) {
            *partner = partner.or_else(|| unpaired[*places.get(&key(resource))?].take());
        }
    }
    let old = || old.iter().zip(&partners);
    Pairing {
        pairs: old()
            .filter_map(|(old, new)| Some([old, (*new)?]))
            .collect(),
        removed: old().filter(|it| it.1.is_none()).map(|it| it.0).collect(),
        added: unpaired.into_iter().flatten().collect(),
    }
}

/// The changes to what a resource has and a tool does not.
pub fn compare(pair @ [old, new]: [&Resource; 2]) -> Vec<Change> {
    let uris = pair.map(|it| &it.uri.value);
    let keeps_query = uris[0]
        .query()
        .all(|name| uris[1].query().any(|it| it == name));
    let content = pair.map(|it| it.content.as_ref().map(|it| &it.value));
    let is_hidden = new.may_write() && !old.may_write();
    let changes = [
        (
            Code::UriChanged,
            difference("uri", uris.map(|it| Some(quoted(it.to_string())))),
            !(keeps_paths(uris) && keeps_query),
        ),
        (
            Code::SettingChanged,
            difference("mimeType", pair.map(|it| it.mime_type.as_ref().map(quoted))),
            old.mime_type.is_some(),
        ),
        (
            Code::NotReadOnly,
            is_hidden.then(|| "is now hidden by --read-only".to_owned()),
            true,
        ),
        (
            Code::TextChanged,
            difference("name", pair.map(|it| Some(quoted(&it.tool.name)))),
            false,
        ),
        (
            Code::TextChanged,
            (content[0] != content[1]).then(|| "content changed".to_owned()),
            false,
        ),
    ];
    let change = |(code, message, breaking): (_, Option<String>, _)| {
        Some(Change::new(&old.tool.name, code, message?).breaking_if(breaking))
    };
    changes.into_iter().filter_map(change).collect()
}

/// Whether the new template takes every old path, with each variable in its old place.
pub fn keeps_paths(uris: [&UriTemplate; 2]) -> bool {
    let [old, new] = uris.map(UriTemplate::without_query);
    let fixed_text = |uri: &UriTemplate| uri.outline().replace("{+}", "{}");
    let has = |at: usize, name| uris[at].variables().any(|it| it == name);
    let has_moved = |(old, new)| old != new && (has(1, old) || has(0, new));
    fixed_text(&old) == fixed_text(&new)
        && new.covers(&old)
        && !uris[0].required().zip(uris[1].required()).any(has_moved)
}

/// The first template that matches a URI answers for it. These are the templates that may lose URIs
/// to one that now comes before them.
pub fn overtaken(pairs: &[[&Resource; 2]], new: &[Resource]) -> Vec<Change> {
    let old_places: HashMap<&str, usize> = (pairs.iter().enumerate())
        .map(|(at, [_, new])| (new.tool.name.as_str(), at))
        .collect();
    let templates = new.iter().filter(|it| !it.uri.value.is_exact());
    let templates = Vec::from_iter(templates.map(|it| {
        let old_place = old_places.get(&*it.tool.name).copied();
        let is_unchanged = old_place.is_some_and(|at| pairs[at][0].uri.value == it.uri.value);
        (&it.uri.value, old_place, is_unchanged)
    }));
    let changes = (0..templates.len()).filter_map(|at| {
        let place = templates[at].1?;
        let old = pairs[place][0];
        let overlaps = |other: &UriTemplate| other.may_expand_to_match(&old.uri.value);
        let (earlier, ..) = templates[..at]
            .iter()
            .find(
                |(uri, old_place, is_unchanged)| match old_place.filter(|&it| it < place) {
                    Some(it) => {
                        !is_unchanged && overlaps(uri) && !overlaps(&pairs[it][0].uri.value)
                    }
                    None => overlaps(uri),
                },
            )?;
        let earlier = quoted(earlier.to_string());
        let message = format!("{earlier} now comes first, and matches some of its URIs");
        Some(Change::new(&old.tool.name, Code::MeaningChanged, message).breaking_if(true))
    });
    changes.collect()
}
