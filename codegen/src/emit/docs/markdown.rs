//! Writes users' text into Markdown so that it stays text.

use crate::wording::printable;

/// `text` on one line, fit for a heading, a link or a table's cell.
pub fn line(text: &str) -> String {
    let lines: Vec<_> = text.trim().lines().map(escape).collect();
    lines.join("<br>")
}

/// `text` as paragraphs, with its own line breaks and indentation.
pub fn paragraphs(text: &str) -> String {
    let mut out = String::new();
    let mut separator = "";
    for line in text.trim_end().lines() {
        if !line.trim().is_empty() {
            out += separator;
            out += &escape(line);
            separator = "<br>\n";
        } else if !out.is_empty() {
            separator = "\n\n";
        }
    }
    out
}

/// `text` in the font for code.
pub fn code(text: &str) -> String {
    // Renderers disagree on a pipe inside backticks inside a table.
    if text.is_empty() || text.contains(['`', '|']) || text.trim() != text {
        format!("<code>{}</code>", escape(text))
    } else {
        format!("`{}`", printable(text))
    }
}

/// A table of cells that are already Markdown. A column with nothing in it is left out.
pub fn table<const N: usize>(head: [&str; N], rows: &[[String; N]]) -> String {
    let is_used = |&column: &usize| rows.iter().any(|row| !row[column].is_empty());
    let columns: Vec<usize> = (0..N).filter(is_used).collect();
    let rows = rows.iter().map(|row| row.each_ref().map(String::as_str));
    let mut out = String::new();
    for row in [head, ["---"; N]].into_iter().chain(rows) {
        for &column in &columns {
            out += "| ";
            out += row[column];
            out += " ";
        }
        out += "|\n";
    }
    out.pop();
    out
}

/// One line of text, with nothing in it that Markdown or HTML would act on.
fn escape(line: &str) -> String {
    let line = printable(&line.replace('\t', "    "));
    let text = line.trim_matches(' ');
    let mut out = "&nbsp;".repeat(line.len() - line.trim_start_matches(' ').len());
    let bytes = text.as_bytes();
    let digits = bytes.iter().take_while(|it| it.is_ascii_digit()).count();
    let mut written = 0;
    for (at, byte) in bytes.iter().enumerate() {
        let is_markup = match byte {
            b'\\' | b'`' | b'*' | b'[' | b']' | b'<' | b'>' | b'|' | b'&' | b'~' | b'#' => true,
            // Mathematics on GitHub, and templates on its Pages.
            b'$' | b'{' => true,
            b'_' => {
                let is_letter = |at| bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
                at == 0 || !is_letter(at - 1) || !is_letter(at + 1)
            }
            // These open a list, or underline a heading or a table's head.
            b'-' | b'+' | b'=' | b':' => at == 0,
            b'.' | b')' => at > 0 && at == digits && matches!(bytes.get(at + 1), None | Some(b' ')),
            _ => false,
        };
        if is_markup {
            out += &text[written..at];
            out.push('\\');
            written = at;
        }
    }
    out + &text[written..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_escaped_and_plain_words_are_not() {
        for (text, expected) in [
            (
                "Set page_size to 1.5, or more.",
                "Set page_size to 1.5, or more.",
            ),
            ("a|b\r\n<b>_c_</b>", r"a\|b<br>\<b\>\_c\_\</b\>"),
            (r"[x](y) `z` \|", r"\[x\](y) \`z\` \\\|"),
            ("\u{202e}", r"\\u\{202e}"),
        ] {
            assert_eq!(line(text), expected);
        }
    }

    #[test]
    fn no_line_of_a_paragraph_opens_a_block() {
        let text = "One\n===\n\n\n  code\n1. two\n- three\n```\n";
        let expected =
            "One<br>\n\\===\n\n&nbsp;&nbsp;code<br>\n1\\. two<br>\n\\- three<br>\n\\`\\`\\`";
        assert_eq!(paragraphs(text), expected);
    }

    #[test]
    fn code_survives_a_table() {
        assert_eq!(code("<a_b>"), "`<a_b>`");
        assert_eq!(code("a|`b`"), r"<code>a\|\`b\`</code>");
        assert_eq!(code("a\nb"), r"`a\nb`");
    }
}
