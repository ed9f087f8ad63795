//! Cuts JSON from elsewhere down to what a shape declares.

use std::borrow::Cow;
use std::collections::HashMap;

use jiter::{Jiter, Peek};
use serde_json::Value;

use super::cursor::Cursor;
use super::untyped::fits;
use super::{Checked, Reject, Result};
use crate::json::MAX_DEPTH;
use crate::json::tree::Node;
use crate::refusal::Refusal;
use crate::shape::{Choice, Extra, Field, Kind, Member, Shape};
use crate::split;

/// `json` on one line, without the keys that `shape` does not declare, and without null in optional
/// fields that cannot hold it. A union is read as its tagged member, or else as the fitting member
/// that keeps most keys. A lone surrogate becomes U+FFFD. What is left is not checked.
///
/// # Errors
///
/// When `json` is no JSON, or nests too deeply.
pub fn trimmed(shape: &Shape<'_>, json: &str) -> Checked<String> {
    let mut trimmer = Trimmer::default();
    match trimmer.document(json, shape, 0) {
        Ok(()) => Ok(trimmer.out),
        Err(Reject) => {
            if let Some(json) = without_lone_surrogates(json) {
                return trimmed(shape, &json);
            }
            Node::parse(json.as_bytes())?;
            Err(Refusal::at("$", "json", "cannot be read as JSON"))
        }
    }
}

/// `json` with U+FFFD for each lone surrogate, if it has any. JavaScript and Java write one when
/// they cut a string inside an emoji.
fn without_lone_surrogates(json: &str) -> Option<String> {
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut fixed, mut at) = (None, 0);
    while let Some(byte) = json.as_bytes().get(at) {
        if *byte != b'\\' {
            at += 1;
            continue;
        }
        at += match (unit(at), unit(at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 12,
            (Some(0xd800..0xe000), _) => {
                let fixed = fixed.get_or_insert_with(|| json.to_owned());
                fixed.replace_range(at..at + 6, "\\ufffd");
                6
            }
            _ => 2,
        };
    }
    fixed
}

#[derive(Default)]
struct Trimmer {
    out: String,
    /// How many keys `out` has, at any depth.
    keys: usize,
    /// The member for each value and union, by their addresses. Without it, unions within unions
    /// would take exponential time.
    chosen: HashMap<(usize, usize), Option<usize>>,
}

impl Trimmer {
    fn document(&mut self, text: &str, shape: &Shape<'_>, depth: usize) -> Result<()> {
        let mut json = Cursor::new(text);
        self.value(&mut json, shape, depth)?;
        json.is_at_end().then_some(()).ok_or(Reject)
    }

    /// A value of another type than its shape's is kept, for the check to tell of.
    fn value(&mut self, json: &mut Cursor<'_>, shape: &Shape<'_>, depth: usize) -> Result<()> {
        let peek = json.peek()?;
        if peek != Peek::Array && peek != Peek::Object {
            self.scalar(json.raw_value()?);
            return Ok(());
        }
        if depth >= MAX_DEPTH {
            return Err(Reject);
        }
        let any = const { &Shape::any() };
        match (shape.resolved().kind, peek == Peek::Object) {
            (Kind::Union(members, choice), _) => {
                let text = json.raw_value()?;
                let member = match choice {
                    Choice::Tag(tag) => tagged(text, members, tag),
                    _ => self.best_member(text, peek, members, depth)?,
                };
                self.document(text, member.map_or(any, |it| &members[it].shape), depth)
            }
            (Kind::Object(fields, extra), true) => self.object(json, fields, extra, depth),
            (Kind::Map(values), true) => self.object(json, &[], Extra::Kept(values), depth),
            (_, true) => self.object(json, &[], Extra::Kept(any), depth),
            (Kind::Array(item), false) => self.array(json, &[], item, depth),
            (Kind::Tuple(items), false) => self.array(json, items, any, depth),
            (_, false) => self.array(json, &[], any, depth),
        }
    }

    /// `\u` escapes are written as their characters, which a model reads better and in fewer tokens.
    fn scalar(&mut self, json: &str) {
        match json
            .contains("\\u")
            .then(|| serde_json::from_str::<String>(json))
        {
            Some(Ok(text)) => self.out.push_str(&Value::from(text).to_string()),
            _ => self.out.push_str(json),
        }
    }

    fn array<'a>(
        &mut self,
        json: &mut Cursor<'_>,
        first: &[Shape<'a>],
        rest: &Shape<'a>,
        depth: usize,
    ) -> Result<()> {
        self.out.push('[');
        let mut index = 0;
        while json.next_item(index == 0)? {
            if index > 0 {
                self.out.push(',');
            }
            self.value(json, first.get(index).unwrap_or(rest), depth + 1)?;
            index += 1;
        }
        self.out.push(']');
        Ok(())
    }

    fn object<'a>(
        &mut self,
        json: &mut Cursor<'_>,
        fields: &[Field<'a>],
        extra: Extra<'a>,
        depth: usize,
    ) -> Result<()> {
        self.out.push('{');
        let (start, mut is_first) = (self.out.len(), true);
        while let Some(key) = json.next_key(is_first)? {
            is_first = false;
            let shape = match (Field::find(fields, &key), extra) {
                (Some(field), _) if json.peek()? == Peek::Null && null_is_absent(field) => None,
                (Some(field), _) => Some(&field.shape),
                (None, Extra::Kept(shape)) => Some(shape),
                (None, Extra::Refused) => Some(const { &Shape::any() }),
                (None, Extra::Unstated) => None,
            };
            let Some(shape) = shape else {
                json.with_jiter(Jiter::next_skip)?;
                continue;
            };
            if self.out.len() > start {
                self.out.push(',');
            }
            match key {
                // A key that was borrowed has no escape.
                Cow::Borrowed(key) => self.out.extend(["\"", key, "\":"]),
                Cow::Owned(key) => self.out.extend([&*Value::from(key).to_string(), ":"]),
            }
            self.keys += 1;
            self.value(json, shape, depth + 1)?;
        }
        self.out.push('}');
        Ok(())
    }

    /// With no member that fits, it is the one that keeps most keys, whose issues say most.
    fn best_member(
        &mut self,
        text: &str,
        peek: Peek,
        members: &[Member<'_>],
        depth: usize,
    ) -> Result<Option<usize>> {
        let place = (text.as_ptr().addr(), members.as_ptr().addr());
        if let Some(&chosen) = self.chosen.get(&place) {
            return Ok(chosen);
        }
        let (length, keys) = (self.out.len(), self.keys);
        let mut best = None;
        for (index, Member { shape, .. }) in members.iter().enumerate() {
            if shape.may_be(peek.into()) {
                self.document(text, shape, depth)?;
                let merit = (fits(shape, &self.out[length..]), self.keys);
                if best.is_none_or(|(_, best)| merit > best) {
                    best = Some((index, merit));
                }
                self.out.truncate(length);
                self.keys = keys;
            }
        }
        let chosen = best.map(|(index, _)| index);
        self.chosen.insert(place, chosen);
        Ok(chosen)
    }
}

fn null_is_absent(field: &Field<'_>) -> bool {
    !field.is_required() && !fits(&field.shape, "null")
}

fn tagged(object: &str, members: &[Member<'_>], tag: &str) -> Option<usize> {
    let [value] = split::members(object, [tag]).ok()??;
    let value = Node::parse(value?.as_bytes()).ok()?;
    Member::with_tag(members, |tag| tag.equals(&value))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shape::Literal;

    static USER: Shape<'_> = Shape::object(
        Extra::Unstated,
        &[
            Field::required("login", Shape::string(), ""),
            Field::optional("name", Shape::string()),
            Field::optional("team", Shape::string().or_null()),
            Field::optional("notes", Shape::any()),
        ],
    );

    #[test]
    fn undeclared_keys_and_misplaced_nulls_go_at_any_depth() {
        static USERS: Shape<'_> = Shape::map(&Shape::array(&USER));
        let json = "{\"a\\n\": [ {\"id\": [{}], \"login\": null, \"name\": null, \"team\": null,
            \"notes\": { \"n\" : [1.50, null] } }, 7 ], \"b\": []}\n";
        assert_eq!(
            trimmed(&USERS, json).unwrap(),
            r#"{"a\n":[{"login":null,"team":null,"notes":{"n":[1.50,null]}},7],"b":[]}"#
        );
    }

    #[test]
    fn escaped_characters_are_written_as_they_are() {
        let json = r#"["\u0073\u00e9\n\"", "\\u0073"]"#;
        assert_eq!(
            trimmed(&Shape::any(), json).unwrap(),
            r#"["sé\n\"","\\u0073"]"#
        );
    }

    #[test]
    fn a_key_that_the_spec_refuses_stays_for_the_check() {
        static CLOSED: Shape<'_> = Shape::object(Extra::Refused, &[]);
        assert_eq!(trimmed(&CLOSED, r#"{"a": 1}"#).unwrap(), r#"{"a":1}"#);
    }

    #[test]
    fn a_union_is_its_tagged_member_or_the_fitting_one_that_keeps_most() {
        const BOT: Shape<'_> = Shape::object(
            Extra::Unstated,
            &[
                Field::optional("login", Shape::string()),
                Field::optional("app", Shape::integer()),
            ],
        );
        static MEMBERS: [Member<'_>; 2] = [
            Member::tagged(&[Literal::Text("ada")], Shape::named(&USER)),
            Member::tagged(&[Literal::Text("ci")], BOT),
        ];
        let trim = |choice, json| trimmed(&Shape::union(choice, &MEMBERS), json).unwrap();
        let bot = r#"{"login":"ci","app":1}"#;
        assert_eq!(trim(Choice::First, r#"{"login":"ci","app":1,"x":0}"#), bot);
        let unfitting = r#"{"login":"ci","app":"one"}"#;
        assert_eq!(trim(Choice::First, unfitting), r#"{"login":"ci"}"#);
        let tagged = r#"{"name":"n","team":"t","login":"ci","app":1}"#;
        assert_eq!(trim(Choice::Tag("login"), tagged), bot);
    }

    #[test]
    fn unions_within_unions_take_no_exponential_time() {
        static LINK: Shape<'_> = Shape::object(
            Extra::Unstated,
            &[Field::optional("n", Shape::named(&NODE))],
        );
        static NODE: Shape<'_> = Shape::union(
            Choice::First,
            &[
                Member::new(Shape::named(&LINK)),
                Member::new(Shape::named(&LINK)),
            ],
        );
        let nested = |inner| r#"{"n":"#.repeat(60) + inner + &"}".repeat(60);
        assert_eq!(trimmed(&NODE, &nested(r#"{"x":1}"#)).unwrap(), nested("{}"));
    }

    #[test]
    fn what_is_no_json_is_refused_with_its_cause() {
        let deep = "[".repeat(500) + &"]".repeat(500);
        for (json, code) in [
            ("<html>", "json"),
            ("[1,]", "json"),
            ("{} 1", "json"),
            (&deep, "depth"),
        ] {
            assert_eq!(
                trimmed(&Shape::any(), json).unwrap_err().issues()[0].code(),
                code
            );
        }
    }
}
