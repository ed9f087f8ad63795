//! Repairs arguments that a client changed on their way, where there is just one reading.

use std::collections::HashMap;
use std::fmt;

use indexmap::IndexMap;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::check::Checker;
use crate::excerpt;
use crate::json::JsonType;
use crate::json::count::count_values;
use crate::json::tree::{Json, Node, Parser};
use crate::path::{Step, json_path};
use crate::shape::{Choice, Extra, Field, Kind, Literal, Member, Shape, Side};
use crate::suggest::folded;

/// How many times over an untagged union's members may be tried on the whole of the arguments.
const TRIALS: usize = 32;
/// The most values that repair adds to those that were sent, by copying them or by parsing strings.
const MAX_ADDED_VALUES: usize = 200_000;
/// The most repairs that are listed.
pub(crate) const MAX_LISTED: usize = 100;

/// One change to the arguments. It serialises as `{"path", "code", "message"}`, and holds none of
/// their values, so that it can be logged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repair {
    /// A JSONPath to what was changed.
    pub path: String,
    /// The kind of change, such as `unquoted`.
    pub code: &'static str,
    /// The change in words.
    pub message: String,
}

/// The repaired arguments and what was done to them, or `None` if nothing was. They may still fail.
pub fn repair(
    shape: &Shape<'_>,
    json: &[u8],
    ignore_keys: &[&str],
) -> Option<(Vec<u8>, Vec<Repair>)> {
    let mut node = Node::parse(json).ok()?;
    let mut repairer = Repairer {
        path: Vec::new(),
        repairs: Vec::new(),
        next_offset: json.len(),
        budget: (TRIALS * (node.size() + 1000)).min(MAX_ADDED_VALUES),
        unquotable: MAX_ADDED_VALUES,
    };
    if !shape.may_be(node.json_type()) {
        repairer.unquote(shape, &mut node);
    }
    if let Json::Object(entries) = &mut node.json {
        for key in ignore_keys.iter().filter(|key| !declares(shape, key)) {
            if entries.shift_remove(*key).is_some() {
                repairer.record(
                    Some(key),
                    "ignored-key",
                    "removed a key listed in ignoreKeys",
                );
            }
        }
    }
    if !accepts(shape, &node) {
        repairer.value(shape, &mut node);
    }
    if let Some(first_unlisted) = repairer.repairs.get_mut(MAX_LISTED) {
        *first_unlisted = Repair {
            path: "$".to_owned(),
            code: "more",
            message: "made more repairs, which are not listed".to_owned(),
        };
    }
    (!repairer.repairs.is_empty()).then(|| (node.to_vec(), repairer.repairs))
}

/// Whether the tool has an argument of this name itself.
fn declares(shape: &Shape<'_>, key: &str) -> bool {
    let has_field = |shape: &Shape<'_>| shape.resolved().field(key).is_some();
    match shape.resolved().kind {
        Kind::Union(members, _) => members.iter().any(|member| has_field(&member.shape)),
        _ => has_field(shape),
    }
}

fn accepts(shape: &Shape<'_>, node: &Node) -> bool {
    Checker::new(Side::Input).accepts(shape, node)
}

struct Repairer {
    path: Vec<Step>,
    repairs: Vec<Repair>,
    /// Where positions start in the next string that is parsed, so that they stay unique.
    next_offset: usize,
    /// The values that trials may still copy. Without it, recursive unions take exponential time.
    budget: usize,
    /// The values that may still be parsed out of strings, where no limit on a message sees them.
    unquotable: usize,
}

impl Repairer {
    fn value(&mut self, outer: &Shape<'_>, node: &mut Node) {
        let shape = outer.resolved();
        match shape.kind {
            Kind::Enum {
                values,
                open: false,
            } => return self.enum_value(values, node),
            Kind::Union(_, Choice::Tag(_)) => self.unquote(shape, node),
            Kind::Union(members, _) => return self.untagged(outer, members, node),
            _ if !shape.may_be(node.json_type()) => self.unquote(shape, node),
            _ => {}
        }
        match (shape.kind, &mut node.json) {
            (Kind::Array(item), Json::Array(items)) => self.items(std::iter::repeat(item), items),
            (Kind::Tuple(shapes), Json::Array(items)) => self.items(shapes.iter(), items),
            (Kind::Map(values), Json::Object(entries)) => {
                self.object(&[], Extra::Kept(values), entries);
            }
            (Kind::Object(fields, extra), Json::Object(entries)) => {
                self.object(fields, extra, entries);
            }
            (Kind::Union(members, Choice::Tag(tag)), Json::Object(entries)) => {
                if let Some(member) = self.tag(members, tag, entries) {
                    self.value(&member.shape, node);
                }
            }
            _ => {}
        }
    }

    /// Replaces a string with the JSON that it holds, if that is of a type which `shape` wants.
    fn unquote(&mut self, shape: &Shape<'_>, node: &mut Node) {
        let Some(parsed) = self.parse(node) else {
            return;
        };
        let what = match parsed.json_type() {
            JsonType::Null | JsonType::String => return,
            other if !shape.may_be(other) => return,
            JsonType::Boolean => "a boolean",
            JsonType::Number => "a number",
            JsonType::Array => "an array",
            JsonType::Object => "an object",
        };
        *node = parsed;
        self.record(None, "unquoted", format_args!("read a string as {what}"));
    }

    fn parse(&mut self, node: &Node) -> Option<Node> {
        let Json::Text(text) = &node.json else {
            return None;
        };
        let Some(unquotable) = self.unquotable.checked_sub(count_values(text.as_bytes())) else {
            self.budget = 0;
            return None;
        };
        self.unquotable = unquotable;
        let mut parser = Parser {
            depth: self.path.len(),
            offset: self.next_offset,
            ..Parser::default()
        };
        self.next_offset += text.len();
        parser.document(text.as_bytes()).ok()
    }

    fn enum_value(&mut self, values: &[Literal<'_>], node: &mut Node) {
        let Json::Text(text) = &node.json else { return };
        if values.iter().any(|value| value.is_text(text)) {
            return;
        }
        let (sent, parsed) = (folded(text), self.parse(node));
        let parsed = parsed.filter(|it| it.json != Json::Null);
        let readings = values.iter().filter(|value| match value {
            Literal::Text(text) => folded(text) == sent,
            Literal::Json(_) => parsed.as_ref().is_some_and(|it| value.equals(it)),
        });
        if let Some(value) = only(readings) {
            node.json = value.to_json();
            self.record(
                None,
                "enum-value",
                "read a string as the listed value that it spells",
            );
        }
    }

    fn items<'s, 'a: 's>(
        &mut self,
        shapes: impl Iterator<Item = &'s Shape<'a>>,
        items: &mut [Node],
    ) {
        for (index, (shape, item)) in shapes.zip(items).enumerate() {
            self.inside(Step::Index(index), |repairer| repairer.value(shape, item));
        }
    }

    fn object<'a>(
        &mut self,
        fields: &[Field<'a>],
        extra: Extra<'a>,
        entries: &mut IndexMap<String, Node>,
    ) {
        // An open object accepts a key as it is, unless a required field is missing.
        let wanted = fields
            .iter()
            .filter(|it| it.is_required() || extra.refuses(Side::Input));
        let known: Vec<&str> = fields.iter().map(|field| field.name).collect();
        self.rename(wanted.map(|field| field.name), &known, entries);
        entries.retain(|key, node| {
            let field = Field::find(fields, key);
            let is_blank =
                matches!(&node.json, Json::Null) || node.json == Json::Text(String::new());
            let shape = match (field, extra) {
                (Some(it), _) if is_blank && !it.is_required() && !accepts(&it.shape, node) => {
                    self.record(Some(key), "blank", "read a blank optional field as absent");
                    return false;
                }
                (Some(field), _) => &field.shape,
                (None, Extra::Kept(shape)) => shape,
                (None, _) => return true,
            };
            self.inside(Step::Key(key.clone()), |repairer| {
                repairer.value(shape, node)
            });
            true
        });
    }

    /// Gives each absent field the one unknown key that spells it, and no other field, another way.
    fn rename<'f>(
        &mut self,
        wanted: impl Iterator<Item = &'f str>,
        known: &[&str],
        entries: &mut IndexMap<String, Node>,
    ) {
        let mut unknown: HashMap<String, Vec<String>> = HashMap::new();
        if !known.is_empty() {
            for key in entries.keys().filter(|key| !known.contains(&key.as_str())) {
                unknown.entry(folded(key)).or_default().push(key.clone());
            }
        }
        for name in wanted.take_while(|_| !unknown.is_empty()) {
            let spelling = folded(name);
            if let Some([key]) = unknown.get(&spelling).map(Vec::as_slice)
                && !entries.contains_key(name)
                && only(known.iter().filter(|other| folded(other) == spelling)).is_some()
                && let Some(index) = entries.get_index_of(key)
                && entries.replace_index(index, name.to_owned()).is_ok()
            {
                let message = format!("read the key as {}", excerpt::string(name));
                self.record(Some(key), "renamed-key", message);
            }
        }
    }

    fn tag<'m, 'a>(
        &mut self,
        members: &'m [Member<'a>],
        tag: &str,
        entries: &mut IndexMap<String, Node>,
    ) -> Option<&'m Member<'a>> {
        if !entries.contains_key(tag) {
            self.rename(std::iter::once(tag), &[tag], entries);
        }
        let value = entries.get_mut(tag)?;
        let tags: Vec<_> = members.iter().flat_map(|it| it.tags).copied().collect();
        self.inside(Step::Key(tag.to_owned()), |repairer| {
            repairer.enum_value(&tags, value)
        });
        Member::with_tag(members, |tag| tag.equals(value)).map(|index| &members[index])
    }

    /// Repairs the value towards each member, and keeps the result if all that succeed agree.
    fn untagged(&mut self, union: &Shape<'_>, members: &[Member<'_>], node: &mut Node) {
        let cost = node.size() * members.len();
        self.budget = self.budget.saturating_sub(cost);
        if self.budget == 0 || accepts(union, node) {
            return;
        }
        let done = self.repairs.len();
        let mut readings = Vec::new();
        for member in members {
            let mut trial = node.clone();
            self.value(&member.shape, &mut trial);
            let repairs = self.repairs.split_off(done);
            if accepts(union, &trial) && readings.iter().all(|(other, _)| *other != trial) {
                readings.push((trial, repairs));
            }
        }
        // With the budget spent, a reading may have been missed.
        if let Some((reading, repairs)) = only(readings).filter(|_| self.budget > 0) {
            *node = reading;
            self.repairs.extend(repairs);
        }
    }

    fn inside(&mut self, step: Step, repair: impl FnOnce(&mut Self)) {
        self.path.push(step);
        repair(self);
        self.path.pop();
    }

    fn record(&mut self, key: Option<&str>, code: &'static str, message: impl fmt::Display) {
        if self.repairs.len() > MAX_LISTED {
            return;
        }
        let depth = self.path.len();
        self.path.extend(key.map(|key| Step::Key(key.to_owned())));
        let (path, message) = (json_path(&self.path), message.to_string());
        self.path.truncate(depth);
        self.repairs.push(Repair {
            path,
            code,
            message,
        });
    }
}

fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|_| items.next().is_none())
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.message)
    }
}

impl Serialize for Repair {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Repair", 3)?;
        fields.serialize_field("path", &self.path)?;
        fields.serialize_field("code", self.code)?;
        fields.serialize_field("message", &self.message)?;
        fields.end()
    }
}
