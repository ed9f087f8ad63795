use serde_json::{Map, Value, json};

use crate::lint::{Check, Finding, Lint, Subject};
use crate::model::{Docs, Kind, Presence, Tool, Type};
use crate::source::Span;
use crate::wording::quoted;

pub const LINT: Lint = Lint {
    code: "hidden-text",
    summary: "Published text has invisible or direction-changing characters.",
    reason: "\
A model reads characters that a reviewer cannot see, which is how instructions are smuggled into a
tool. They also come in by accident, with text pasted from a web page.

Descriptions, titles, keys, enum values, defaults, examples, annotations, the server's instructions,
the messages of prompts and the text of resources are all searched, and so are the files that those
name. The joiners and variation selectors that emoji and scripts such as Persian and Hindi need are
left alone where they follow such a character.",
    bad: r#"tools:
  add:
    description: "Add two numbers.\u200B\U000E0048\U000E0069"
"#,
    good: "\
tools:
  add:
    description: Add two numbers.
",
    check: Check::Project(check),
};

fn check(subject: &Subject) -> Vec<Finding> {
    let model = subject.model;
    let mut search = Search::default();
    if let Some(instructions) = &model.server.instructions {
        search.text(&instructions.value, instructions.span);
    }
    model.callables().for_each(|tool| search.tool(tool));
    for message in (model.prompts.iter()).flat_map(|it| it.messages.iter().flatten()) {
        search.values([&json!(message.value)], message.span);
    }
    for content in model.resources.iter().flat_map(|it| &it.content) {
        search.values([&json!(content.value)], content.span);
    }
    for error in &model.errors {
        search.docs(&error.docs, error.span);
    }
    model.types().for_each(|ty| search.ty(ty));
    search.findings
}

#[derive(Default)]
struct Search {
    findings: Vec<Finding>,
}

impl Search {
    fn tool(&mut self, tool: &Tool) {
        self.text(&tool.name, tool.span);
        self.docs(&tool.docs, tool.span);
        if let Some(annotations) = &tool.annotations {
            self.object(&annotations.value, annotations.span);
        }
        self.object(&tool.meta, tool.span);
        self.values(&tool.icons, tool.span);
        for example in &tool.examples {
            self.text(
                example.description.as_deref().unwrap_or_default(),
                tool.span,
            );
            self.values(example.output.iter().chain([&example.input]), tool.span);
        }
    }

    fn ty(&mut self, ty: &Type) {
        self.docs(&ty.docs, ty.span);
        self.values(ty.constraints.enum_values.iter().flatten(), ty.span);
        if let Some(format) = &ty.constraints.format {
            self.text(&format.value, format.span);
        }
        for schema in &ty.constraints.schemas {
            self.values([&schema.value], schema.span);
        }
        match &ty.kind {
            Kind::Enum(listed) => self.values(&listed.values, ty.span),
            Kind::Object(object) => {
                for field in &object.fields {
                    self.text(&field.name, field.ty.span);
                    if let Presence::Default(value) = &field.presence {
                        self.values([value], field.ty.span);
                    }
                }
            }
            _ => {}
        }
    }

    fn docs(&mut self, docs: &Docs, span: Span) {
        for text in docs.title.iter().chain(&docs.description) {
            self.text(&text.value, text.span);
        }
        self.text(docs.deprecated.as_deref().unwrap_or_default(), span);
        self.values(&docs.examples, span);
        self.object(&docs.extensions, span);
    }

    fn object(&mut self, object: &Map<String, Value>, span: Span) {
        object.keys().for_each(|key| self.text(key, span));
        self.values(object.values(), span);
    }

    fn values<'a>(&mut self, values: impl IntoIterator<Item = &'a Value>, span: Span) {
        for value in values {
            match value {
                // A separator or a terminal's escape can be honest data, though never honest prose.
                Value::String(text) => self.text(&text.replace(char::is_control, ""), span),
                Value::Array(items) => self.values(items, span),
                Value::Object(object) => self.object(object, span),
                _ => {}
            }
        }
    }

    fn text(&mut self, text: &str, span: Span) {
        let hidden = hidden(text);
        let Some(&first) = hidden.first() else { return };
        let mut message = format!(
            "the text has the hidden character U+{:04X}",
            u32::from(first)
        );
        if hidden.len() > 1 {
            message += &format!(" and {} more", hidden.len() - 1);
        }
        let spelt: String = hidden.into_iter().filter_map(tag_letter).collect();
        if !spelt.is_empty() {
            message += &format!(", which spell {}", quoted(&spelt));
        }
        self.findings.push(Finding::new(
            span,
            message,
            "remove them, or retype the text",
        ));
    }
}

/// The characters of `text` that do not show, and that nothing before them needs.
fn hidden(text: &str) -> Vec<char> {
    /// England, Scotland and Wales: the only emoji that are spelt with tag characters.
    const FLAGS: [&str; 3] = [
        "🏴\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}",
        "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
        "🏴\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}",
    ];
    if text.bytes().all(|it| matches!(it, b' '..=b'~' | b'\n')) {
        return Vec::new();
    }
    let text = FLAGS
        .iter()
        .fold(text.to_owned(), |text, flag| text.replace(flag, "🏴"));
    let characters: Vec<char> = [' '].into_iter().chain(text.chars()).chain([' ']).collect();
    let hidden = characters
        .windows(3)
        .filter(|it| is_hidden(it[0], it[1], it[2]));
    hidden.map(|it| it[1]).collect()
}

fn is_hidden(previous: char, character: char, next: char) -> bool {
    let is_emoji = |it| matches!(it, '\u{2190}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}');
    // Arabic and Syriac to Sinhala, Myanmar, and Khmer and Mongolian.
    let joins = matches!(previous, '\u{620}'..='\u{dff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{18af}');
    let is_selector = |it| matches!(it, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}');
    match character {
        '\t' | '\n' | '\r' => false,
        '\u{200c}' => !joins,
        '\u{200d}' => !joins && !((is_emoji(previous) || previous == '\u{fe0f}') && is_emoji(next)),
        // One selector picks a glyph, or makes a keycap of a digit. A run of them carries data.
        _ if is_selector(character) => {
            is_selector(previous) || (previous.is_ascii() && next != '\u{20e3}')
        }
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{3164}' => {
            true
        }
        '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' => true,
        '\u{feff}' | '\u{ffa0}' | '\u{fff9}'..='\u{fffb}' => true,
        '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e0fff}' => true,
        _ => character.is_control(),
    }
}

/// The ASCII character that a tag character mirrors.
fn tag_letter(tag: char) -> Option<char> {
    char::from_u32(u32::from(tag).checked_sub(0xe0000)?).filter(|it| matches!(it, ' '..='~'))
}
