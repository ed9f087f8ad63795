//! Chooses a union's member, and explains why none fits.

use super::{Checker, Flow, Goal, Walk, message};
use crate::json::JsonType;
use crate::json::tree::{Json, Node};
use crate::path::Step;
use crate::shape::Verdict;
use crate::shape::{Choice, Kind, Member, Side};

/// Which member of a union a value belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Chosen {
    Member(usize),
    /// Only a stated exception keeps this member from matching.
    Excepted(usize),
    Several(usize, usize),
    None,
}

impl Checker {
    /// The member that an earlier check chose for the value at this position.
    pub fn member_at(&self, members: &[Member<'_>], at: usize) -> Option<usize> {
        // Inside a member that matched as an input, outputs were chosen as inputs.
        [self.side, Side::Input].into_iter().find_map(|side| {
            match self.chosen.get(&(at, members.as_ptr().addr(), side))? {
                Chosen::Member(index) => Some(*index),
                _ => None,
            }
        })
    }

    /// With a tag, the member that it names, whether or not the value then fits.
    pub(super) fn choose(
        &mut self,
        members: &[Member<'_>],
        choice: Choice<'_>,
        node: &Node,
    ) -> Chosen {
        let key = (node.at, members.as_ptr().addr(), self.side);
        if let Some(chosen) = self.chosen.get(&key) {
            return *chosen;
        }
        let chosen = match (choice, self.side) {
            (Choice::Tag(_), _) if node.json == Json::Null => self.first(members, node),
            (Choice::Tag(tag), _) => {
                let member =
                    (node.get(tag)).and_then(|tag| Member::with_tag(members, |it| it.equals(tag)));
                member.map_or(Chosen::None, Chosen::Member)
            }
            (Choice::Only, _) | (Choice::OnlyInInput, Side::Input) => self.only(members, node),
            (Choice::First, Side::Input) => self.first(members, node),
            // A member that knows every key loses nothing, so it goes before one that ignores some.
            (Choice::First | Choice::OnlyInInput, Side::Output) => {
                self.side = Side::Input;
                let exact = self.first(members, node);
                self.side = Side::Output;
                match exact {
                    Chosen::Member(_) => exact,
                    _ => self.first(members, node),
                }
            }
        };
        self.chosen.insert(key, chosen);
        chosen
    }

    fn first(&mut self, members: &[Member<'_>], node: &Node) -> Chosen {
        let mut chosen = Chosen::None;
        for (index, member) in members.iter().enumerate() {
            match self.verdict(&member.shape, node) {
                Verdict::Accepted => return Chosen::Member(index),
                Verdict::Excepted if chosen == Chosen::None => chosen = Chosen::Excepted(index),
                Verdict::Excepted | Verdict::Refused => {}
            }
        }
        chosen
    }

    fn only(&mut self, members: &[Member<'_>], node: &Node) -> Chosen {
        let mut chosen = Chosen::None;
        for (index, member) in members.iter().enumerate() {
            chosen = match (self.verdict(&member.shape, node), chosen) {
                (Verdict::Refused, _) => chosen,
                (_, Chosen::Member(first) | Chosen::Excepted(first)) => {
                    return Chosen::Several(first, index);
                }
                (Verdict::Accepted, _) => Chosen::Member(index),
                (Verdict::Excepted, _) => Chosen::Excepted(index),
            };
        }
        chosen
    }
}

impl<'v> Walk<'_, 'v> {
    pub(super) fn union<'s>(
        &mut self,
        members: &'v [Member<'s>],
        choice: Choice<'s>,
        node: &'v Node,
    ) -> Flow {
        let code = match (choice, self.checker.side) {
            (Choice::First, _) | (Choice::OnlyInInput, Side::Output) => "anyOf",
            _ => "oneOf",
        };
        match (self.checker.choose(members, choice, node), choice) {
            (Chosen::Member(index), Choice::Tag(_)) => self.value(&members[index].shape, node),
            (Chosen::Member(_), _) => Flow::Continue(()),
            (Chosen::Excepted(index), _) if self.has_room() => {
                self.value(&members[index].shape, node)
            }
            (Chosen::Excepted(_), _) => {
                self.except(code, String::new);
                Flow::Continue(())
            }
            (Chosen::Several(first, second), _) => self.refuse(code, || {
                let (first, second) = (first + 1, second + 1);
                format!("must fit exactly one of the allowed forms, but fits {first} and {second}")
            }),
            (Chosen::None, Choice::Tag(tag)) => self.bad_tag(members, tag, node),
            (Chosen::None, _) if self.has_room() => self.no_member(members, code, node),
            (Chosen::None, _) => self.refuse(code, String::new),
        }
    }

    fn bad_tag(&mut self, members: &[Member<'_>], tag: &'v str, node: &Node) -> Flow {
        if node.json_type() != JsonType::Object {
            return self.refuse("type", || message::not_tagged_object(members, tag, node));
        }
        self.inside(Step::Key(tag), |walk| match node.get(tag) {
            Some(tag) => walk.refuse("enum", || {
                message::not_among(&message::tags(members), false, tag)
            }),
            None => walk.refuse("required", || message::missing_tag(members)),
        })
    }

    fn no_member(&mut self, members: &'v [Member<'_>], code: &str, node: &'v Node) -> Flow {
        let Some(closest) = self.closest(members, node) else {
            return self.refuse(code, || message::no_member(members, node));
        };
        // Only the outermost union gets its own message. Inner ones report the issue inside them.
        if self.goal == Goal::Closest {
            return self.value(&closest.shape, node);
        }
        let path = self.path.clone();
        let lacks = self
            .checker
            .walk(Goal::Closest, path, &closest.shape, node)
            .issues;
        let depth = self.path.len();
        self.refuse(code, || {
            let lacks = lacks
                .iter()
                .map(|issue| match issue.steps().len() == depth {
                    true => issue.message().to_owned(),
                    false => issue.to_string(),
                });
            let lacks = lacks.collect::<Vec<_>>().join("; ");
            format!("fits none of the allowed forms. For the closest: {lacks}")
        })
    }

    /// Among the members of the value's JSON type, the one that knows the most of its keys, and
    /// then the one with the fewest issues.
    fn closest<'s>(&mut self, members: &'v [Member<'s>], node: &'v Node) -> Option<&'v Member<'s>> {
        let candidates = members
            .iter()
            .filter(|it| it.shape.may_be(node.json_type()));
        candidates.min_by_key(|member| {
            let shape = member.shape.resolved();
            let known = shape
                .fields()
                .iter()
                .filter(|it| node.get(it.name).is_some());
            let issues = self
                .checker
                .walk(Goal::Count, Vec::new(), &member.shape, node)
                .count;
            let is_vague = matches!(shape.kind, Kind::Union(..));
            (std::cmp::Reverse(known.count()), is_vague, issues)
        })
    }
}
