//! Builds the tree from the parser's events, within limits that make every later stage safe.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use granit_parser::{Event, Marker, Parser, StrInput, StructureStyle, Tag};

use super::mistakes::{explain, syntax, too_deep, unquoted_comma};
use super::origin::Origin;
use super::{Content, Entry, MAX_DEPTH, Node, Scalar};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::wording::quoted;

const MAX_NODES: usize = 1_000_000;
/// Aliases of one long text would otherwise fill the memory with few nodes.
const MAX_TEXT_MIB: usize = 64;

/// The document in `text`, which is null if there is none. `None` after a mistake that leaves the
/// rest of the file unreadable.
pub(crate) fn parse(file: usize, text: &str, diagnostics: &mut Vec<Diagnostic>) -> Option<Node> {
    let options = granit_parser::options! { emit_comments: false };
    let mut builder = Builder {
        parser: Parser::new_from_str_with_options(text, options),
        file,
        text,
        anchors: HashMap::new(),
        expanded: Size::default(),
        deepest: 0,
        diagnostics,
    };
    let document = builder.document();
    document.map_err(|fatal| diagnostics.push(fatal)).ok()
}

struct Builder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    file: usize,
    text: &'a str,
    anchors: HashMap<usize, Anchored>,
    /// All that was read so far, as if each alias were a copy.
    expanded: Size,
    /// The deepest level reached inside the node that is being read.
    deepest: usize,
    diagnostics: &'a mut Vec<Diagnostic>,
}

#[derive(Clone)]
struct Anchored {
    content: Content,
    size: Size,
    height: usize,
}

#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    bytes: usize,
}

impl<'a> Builder<'a> {
    fn document(&mut self) -> Result<Node, Diagnostic> {
        let mut root = Node {
            span: self.span(0, 0),
            content: Content::Scalar(Scalar {
                text: "".into(),
                plain: true,
                origin: Origin::Unknown,
            }),
        };
        loop {
            match self.next()? {
                (Event::StreamEnd { .. }, _) => return Ok(root),
                (event, span) if event.is_node() => match self.node(event, span, 0)? {
                    node if root.is_null() => root = node,
                    node if node.is_null() => {}
                    node => {
                        return Err(syntax(node.span, "a second YAML document starts here")
                            .help("remove the `---` above it, or move it to a file of its own"));
                    }
                },
                _ => {}
            }
        }
    }

    fn next(&mut self) -> Result<(Event<'a>, Span), Diagnostic> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, self.between(span.start, span.end))),
            Some(Err(error)) => Err(explain(
                &error,
                self.between(*error.marker(), *error.marker()),
                self.text,
            )),
            None => Err(syntax(self.span(0, 0), "the file ends too early")),
        }
    }

    /// Reads the node that starts with `event`, inside `depth` lists and maps.
    fn node(&mut self, event: Event<'a>, mut span: Span, depth: usize) -> Result<Node, Diagnostic> {
        let (before, outer_deepest) = (self.expanded, self.deepest);
        self.deepest = depth;
        let anchor = event.anchor_id();
        let is_text = event.tag().is_some_and(|tag| self.forces_text(tag, span));
        let content = match event {
            Event::Scalar { value, style, .. } => {
                let bytes = value.len();
                self.grow(Size { nodes: 1, bytes }, depth, span)?;
                Content::Scalar(Scalar {
                    origin: Origin::new(&value, &self.text[span.start..span.end], span.start),
                    text: if style.is_omitted() { "" } else { &*value }.into(),
                    plain: style.is_plain() && !is_text,
                })
            }
            Event::SequenceStart { .. } => Content::List(self.children(&mut span, depth)?.into()),
            Event::MappingStart { style, .. } => {
                let children = self.children(&mut span, depth)?;
                let entries = self.entries(&children, style == StructureStyle::Flow);
                Content::Map(self.merge(entries).into())
            }
            Event::Alias { anchor_id, .. } => {
                let Some(anchored) = self.anchors.get(&anchor_id).cloned() else {
                    return Err(syntax(span, "this alias is inside its own anchor")
                        .help("for a recursive type, declare it under `types` and use its name"));
                };
                self.grow(anchored.size, depth + anchored.height, span)?;
                anchored.content
            }
            _ => return Err(syntax(span, "expected a value")),
        };
        if let Some(anchor) = anchor {
            let anchored = Anchored {
                content: content.clone(),
                size: Size {
                    nodes: self.expanded.nodes - before.nodes,
                    bytes: self.expanded.bytes - before.bytes,
                },
                height: self.deepest - depth,
            };
            self.anchors.insert(anchor, anchored);
        }
        self.deepest = self.deepest.max(outer_deepest);
        Ok(Node { span, content })
    }

    /// Reads to the end of a list or a map, and stretches `span` over it.
    fn children(&mut self, span: &mut Span, depth: usize) -> Result<Vec<Node>, Diagnostic> {
        self.grow(Size { nodes: 1, bytes: 0 }, depth + 1, *span)?;
        let mut children = Vec::new();
        loop {
            let (event, at) = self.next()?;
            if matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. }) {
                span.end = span.end.max(at.end);
                return Ok(children);
            }
            children.push(self.node(event, at, depth + 1)?);
        }
    }

    fn grow(&mut self, size: Size, depth: usize, span: Span) -> Result<(), Diagnostic> {
        self.expanded.nodes += size.nodes;
        self.expanded.bytes += size.bytes;
        self.deepest = self.deepest.max(depth);
        let excess = if depth > MAX_DEPTH {
            return Err(too_deep(span));
        } else if self.expanded.nodes > MAX_NODES {
            "a million nodes".to_owned()
        } else if self.expanded.bytes > MAX_TEXT_MIB << 20 {
            format!("{MAX_TEXT_MIB} MiB of text")
        } else {
            return Ok(());
        };
        let message = format!("the file passes the limit of {excess} after alias expansion");
        Err(Diagnostic::error(codes::LIMIT_EXCEEDED, span, message)
            .help("share types by name instead of by alias, or split the file"))
    }

    fn forces_text(&mut self, tag: &Tag, span: Span) -> bool {
        if let Some(suffix) = tag.core_suffix() {
            return suffix == "str";
        }
        let tag = tag.original();
        if tag != "!" {
            let error = syntax(span, format!("unknown YAML tag {}", quoted(&tag)));
            let help = "if the `!` is part of a text, put the text in quotes";
            self.diagnostics.push(error.help(help));
        }
        true
    }

    /// Pairs a map's keys with their values, leaving out the pairs that are mistakes.
    fn entries(&mut self, children: &[Node], is_flow: bool) -> Vec<Entry> {
        let mut entries: Vec<Entry> = Vec::with_capacity(children.len() / 2);
        let mut seen: HashMap<Rc<str>, Span> = HashMap::new();
        let mut last_cut = None;
        for [key, value] in children.as_chunks().0 {
            let Some(Scalar { text, .. }) = key.scalar() else {
                let error = syntax(key.span, format!("a key cannot be {}", key.describe()));
                let help = "if this is text that starts with `{` or `[`, put it in quotes";
                self.diagnostics.push(error.help(help));
                continue;
            };
            let has_colon = self.text[key.span.end..].trim_start().starts_with(':');
            let previous = entries.last().filter(|_| is_flow && !has_colon);
            if let Some(cut) = previous.filter(|it| it.value.scalar().is_some_and(|it| it.plain)) {
                if last_cut.replace(cut.span) != Some(cut.span) {
                    self.diagnostics.push(unquoted_comma(cut, key));
                }
                continue;
            }
            let first = *seen.entry(text.clone()).or_insert(key.span);
            if first != key.span {
                let message = format!("the key {} is repeated", quoted(text));
                let error = Diagnostic::error(codes::DUPLICATE_KEY, key.span, message);
                self.diagnostics
                    .push(error.related(first, "first written here"));
                continue;
            }
            let mut value = value.clone();
            // A value that was left out has no place of its own to point at.
            if value
                .scalar()
                .is_some_and(|it| it.plain && it.text.is_empty())
            {
                value.span = key.span;
            }
            entries.push(Entry {
                key: text.clone(),
                span: key.span,
                value,
            });
        }
        entries
    }

    /// Replaces a `<<` entry with those of the maps that it names. Own keys win, then earlier maps.
    fn merge(&mut self, mut entries: Vec<Entry>) -> Vec<Entry> {
        let is_merge = |entry: &Entry| &self.text[entry.span.start..entry.span.end] == "<<";
        let Some(at) = entries.iter().position(is_merge) else {
            return entries;
        };
        let merged = entries.remove(at).value;
        let mut taken: HashSet<Rc<str>> = entries.iter().map(|it| it.key.clone()).collect();
        let mut added = Vec::new();
        for source in merged.items().unwrap_or(std::slice::from_ref(&merged)) {
            let Some(theirs) = source.entries() else {
                let message = format!("`<<` merges maps, found {}", source.describe());
                let error = syntax(source.span, message).help("write `<<: *anchor`");
                self.diagnostics.push(error);
                continue;
            };
            added.extend(
                theirs
                    .iter()
                    .filter(|it| taken.insert(it.key.clone()))
                    .cloned(),
            );
        }
        entries.splice(at..at, added);
        entries
    }

    fn between(&self, start: Marker, end: Marker) -> Span {
        let offset = |marker: Marker| {
            let mut offset = marker.byte_offset().unwrap_or(0).min(self.text.len());
            while !self.text.is_char_boundary(offset) {
                offset -= 1;
            }
            offset
        };
        self.span(offset(start), offset(end).max(offset(start)))
    }

    fn span(&self, start: usize, end: usize) -> Span {
        let file = self.file;
        Span { file, start, end }
    }
}
