//! Prints a pattern as the tree that the matchers in the other languages' support files follow.

use indexmap::IndexSet;
use regex_syntax::hir::ClassUnicode;
use serde_json::{Value, json};

use super::class;
use super::tree::Node;

/// The JSON for a pattern. It matches at the start of a text.
///
/// Each of `classes` lists the code points at which membership changes, in order. Groups and lazy
/// loops are marked only if the pattern `backtracks`, since nothing else can tell.
pub fn print(tree: &Node, backtracks: bool) -> String {
    let mut printer = Printer {
        classes: IndexSet::new(),
        backtracks,
    };
    let mut root = printer.node(tree);
    if !is_anchored(tree) {
        let any = printer.class("class", &class::of(class::ANY));
        root = group("sequence", vec![repeat(any, 0, None, backtracks), root]);
    }
    json!({ "classes": Value::from_iter(printer.classes), "root": root }).to_string()
}

struct Printer {
    classes: IndexSet<Vec<u32>>,
    backtracks: bool,
}

impl Printer {
    fn node(&mut self, node: &Node) -> Value {
        match node {
            Node::Class(class) => self.class("class", class),
            Node::Start => self.class("notBehind", &class::of(class::ANY)),
            Node::End => self.class("notAhead", &class::of(class::ANY)),
            Node::LineEdge { behind: true } => self.class("notBehind", &class::within_line()),
            Node::LineEdge { behind: false } => self.class("notAhead", &class::within_line()),
            Node::Boundary { negated: false } => self.class("boundary", &class::of(class::WORD)),
            Node::Boundary { negated: true } => self.class("notBoundary", &class::of(class::WORD)),
            Node::Sequence(nodes) => {
                group("sequence", nodes.iter().map(|it| self.node(it)).collect())
            }
            Node::Choice(nodes) => group("choice", nodes.iter().map(|it| self.node(it)).collect()),
            Node::Repeat(it) => {
                let is_lazy = self.backtracks && !it.greedy;
                repeat(self.node(&it.body), it.min, it.max, is_lazy)
            }
            Node::Group(number, body) if self.backtracks => {
                json!({ "kind": "group", "number": number, "parts": [self.node(body)] })
            }
            Node::Group(_, body) => self.node(body),
            Node::Reference(number) => json!({ "kind": "reference", "number": number }),
            Node::Around {
                behind,
                negated,
                body,
            } => {
                let parts = [self.node(body)];
                json!({ "kind": "around", "behind": behind, "negated": negated, "parts": parts })
            }
        }
    }

    fn class(&mut self, kind: &str, class: &ClassUnicode) -> Value {
        let edges = class
            .iter()
            .flat_map(|range| [range.start().into(), u32::from(range.end()) + 1]);
        let (index, _) = self.classes.insert_full(edges.collect());
        json!({ "kind": kind, "class": index })
    }
}

fn group(kind: &str, parts: Vec<Value>) -> Value {
    Value::from_iter([("kind", Value::from(kind)), ("parts", parts.into())])
}

fn repeat(body: Value, min: u64, max: Option<u64>, is_lazy: bool) -> Value {
    let mut node = group("repeat", vec![body]);
    node["min"] = min.into();
    if let Some(max) = max {
        node["max"] = max.into();
    }
    if is_lazy {
        node["lazy"] = true.into();
    }
    node
}

/// Whether every match is sure to begin at the start of the text.
fn is_anchored(node: &Node) -> bool {
    match node {
        Node::Start => true,
        Node::Sequence(nodes) => nodes.first().is_some_and(is_anchored),
        Node::Choice(nodes) => nodes.iter().all(is_anchored),
        Node::Group(_, body) => is_anchored(body),
        _ => false,
    }
}
