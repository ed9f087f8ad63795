//! Shows diagnostics as rustc does, and finds the line and column of a span.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Element, Level, Origin, Snippet};

use crate::diagnostic::{Diagnostic, Severity};
use crate::source::{SourceFile, Span};
use crate::wording::{is_unprintable, printable};

/// Of a line with more bytes than this, only the part around the span is looked at.
const LONG_LINE: usize = 1000;
/// How many bytes before and after the start of the span that part has.
const EXCERPT_REACH: usize = 50;

/// A place in a file, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column, in characters.
    pub column: usize,
}

/// Renders the diagnostics of one project. Making it reads every file, so make it once.
pub struct Renderer<'a> {
    sources: &'a [SourceFile],
    /// For each file, the offset of each line.
    line_starts: Vec<Vec<usize>>,
    style: annotate_snippets::Renderer,
}

/// A span with its label, as a line of a file shows it.
struct Mark {
    span: Span,
    label: Option<String>,
}

impl<'a> Renderer<'a> {
    /// A renderer of plain text.
    pub fn new(sources: &'a [SourceFile]) -> Self {
        Self {
            sources,
            line_starts: sources.iter().map(|it| line_starts(&it.text)).collect(),
            style: annotate_snippets::Renderer::plain(),
        }
    }

    /// Adds ANSI colours.
    pub fn colored(self) -> Self {
        let style = annotate_snippets::Renderer::styled();
        Self { style, ..self }
    }

    /// Where `span` starts.
    pub fn position(&self, span: Span) -> Position {
        let (line, range) = self.line_of(span);
        let before = &self.sources[span.file].text[range.start..span.start];
        let column = before.chars().count() + 1;
        Position { line, column }
    }

    /// The diagnostic with its source lines, with no newline at the end.
    pub fn render(&self, diagnostic: &Diagnostic) -> String {
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let primary = Mark {
            span: diagnostic.span,
            label: None,
        };
        let mut lines = vec![vec![primary]];
        for (span, label) in &diagnostic.related {
            let (span, label) = (*span, Some(printable(label)));
            let line = |span: Span| (span.file, self.line_of(span).1);
            let shares = |marks: &&mut Vec<Mark>| {
                line(marks[0].span) == line(span) && line(span).1.len() <= LONG_LINE
            };
            match lines.iter_mut().find(shares) {
                Some(marks) => marks.push(Mark { span, label }),
                None => lines.push(vec![Mark { span, label }]),
            }
        }
        let title = level
            .primary_title(printable(&diagnostic.message))
            .id(diagnostic.code);
        let help = diagnostic.help.iter().map(|help| {
            let lines: Vec<_> = help.lines().map(printable).collect();
            Level::HELP.message(lines.join("\n"))
        });
        let excerpts = lines.into_iter().flat_map(|marks| self.excerpt(marks));
        self.style
            .render(&[title.elements(excerpts).elements(help)])
    }

    /// The number of the line where `span` starts, and its bytes without the line break.
    fn line_of(&self, span: Span) -> (usize, Range<usize>) {
        let (text, starts) = (&self.sources[span.file].text, &self.line_starts[span.file]);
        let number = starts.partition_point(|&start| start <= span.start);
        let line = &text[starts[number - 1]..starts.get(number).copied().unwrap_or(text.len())];
        let start = starts[number - 1];
        (
            number,
            start..start + line.trim_end_matches(['\r', '\n']).len(),
        )
    }

    /// One line of a file, with marks on it. A span of several lines is marked on its first.
    fn excerpt(&self, marks: Vec<Mark>) -> Vec<Element<'static>> {
        let first = marks[0].span;
        let SourceFile { path, text, .. } = &self.sources[first.file];
        let path = printable(&path.to_string_lossy());
        if text.is_empty() {
            return vec![Origin::path(path).into()];
        }
        let (number, line) = self.line_of(first);
        let is_long = line.len() > LONG_LINE;
        let shown = match is_long {
            false => line,
            true => {
                let mut boundaries = (first.start.saturating_sub(EXCERPT_REACH).max(line.start)
                    ..=line.end.min(first.start + EXCERPT_REACH))
                    .filter(|&at| text.is_char_boundary(at));
                let start = boundaries.next().unwrap_or(line.end);
                start..boundaries.next_back().unwrap_or(start)
            }
        };
        let up_to = |end: usize| harmless(&text[shown.start..end.clamp(shown.start, shown.end)]);
        let annotation = |Mark { span, label }| -> Annotation<'static> {
            let kind = if label.is_some() {
                AnnotationKind::Context
            } else {
                AnnotationKind::Primary
            };
            kind.span(up_to(span.start).len()..up_to(span.end).len())
                .label(label)
        };
        let snippet = Snippet::source(up_to(shown.end))
            .line_start(number)
            .annotations(marks.into_iter().map(annotation));
        match is_long {
            false => vec![snippet.path(path).into()],
            true => {
                let origin = Origin::path(path)
                    .line(number)
                    .char_column(self.position(first).column);
                vec![origin.into(), snippet.into()]
            }
        }
    }
}

/// A line ends at LF, CRLF or a lone CR, as in YAML.
fn line_starts(text: &str) -> Vec<usize> {
    let ends = text
        .match_indices(['\n', '\r'])
        .filter(|(at, _)| !text[*at..].starts_with("\r\n"));
    std::iter::once(0)
        .chain(ends.map(|(at, _)| at + 1))
        .collect()
}

/// `text` with one visible character for each that a terminal would act on.
fn harmless(text: &str) -> String {
    text.replace(|it| it != '\t' && is_unprintable(it), "\u{fffd}")
}
