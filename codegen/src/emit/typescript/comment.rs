//! Doc comments, in which a user's text is never a tag, a directive or the comment's end.

use super::literal::{Expr, is_hidden};
use crate::emit::wrap::wrapped;
use crate::model::{Docs, Presence};

const WIDTH: usize = 100;

/// A comment being put together.
#[derive(Default)]
pub struct Comment {
    paragraphs: Vec<String>,
    tags: Vec<String>,
}

impl Comment {
    /// The description, or else the title, and the deprecation.
    pub fn of(docs: &Docs) -> Self {
        let title = docs.title.as_ref().map(|it| it.value.as_str());
        let deprecated = docs.deprecated.iter();
        let tags = deprecated.map(|reason| format!("@deprecated {}", escaped(reason)));
        Self {
            paragraphs: Vec::new(),
            tags: tags.collect(),
        }
        .and(docs.text().or(title))
    }

    /// Adds a paragraph.
    pub fn and(mut self, text: Option<&str>) -> Self {
        let text = text.map(escaped).filter(|it| !it.is_empty());
        self.paragraphs.extend(text);
        self
    }

    /// Adds a field's default, if it has one.
    pub fn with_default(mut self, presence: &Presence) -> Self {
        if let Presence::Default(value) = presence {
            let value = escaped(&Expr::json(value).line());
            self.tags.push(format!("@default {value}"));
        }
        self
    }

    /// The comment's lines, each indented and ended. An empty comment has none.
    pub fn print(&self, indent: usize) -> String {
        let tags = (!self.tags.is_empty()).then(|| self.tags.join("\n"));
        let blocks: Vec<&str> = self
            .paragraphs
            .iter()
            .chain(&tags)
            .map(|it| &**it)
            .collect();
        let (text, lead) = (blocks.join("\n\n"), " ".repeat(indent));
        let width = WIDTH - indent - "/**  */".len();
        let lines: Vec<&str> = text.lines().flat_map(|it| wrapped(it, width)).collect();
        match lines[..] {
            [] => String::new(),
            [only] => format!("{lead}/** {} */\n", only.trim()),
            _ => {
                let line = |it: &&str| format!("{lead} * {it}").trim_end().to_owned() + "\n";
                let lines: String = lines.iter().map(line).collect();
                format!("{lead}/**\n{lines}{lead} */\n")
            }
        }
    }
}

fn escaped(text: &str) -> String {
    let mut out = String::new();
    for character in text.replace("\r\n", "\n").chars() {
        match character {
            '\n' => out.push('\n'),
            '/' if out.ends_with('*') => out.push_str("\\/"),
            '@' if !out.ends_with(char::is_alphanumeric) => out.push_str("\\@"),
            _ if is_hidden(character) => out.push(' '),
            _ => out.push(character),
        }
    }
    out.trim().replace("biome-ignore", "biome\\-ignore")
}

#[cfg(test)]
mod tests {
    use super::Comment;

    #[test]
    fn text_cannot_end_the_comment_or_be_a_tag() {
        let comment = Comment::default().and(Some("a */ b\u{2028}@ts-ignore me@example.com"));
        let expected = "/** a *\\/ b \\@ts-ignore me@example.com */\n";
        assert_eq!(comment.print(0), expected);
    }
}
