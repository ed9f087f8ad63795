//! JavaScript's literals, laid out to fit a line where they can.

use serde_json::{Number, Value};

const WIDTH: usize = 100;

/// An expression.
pub enum Expr {
    /// Code that is never broken.
    Atom(String),
    Array(Vec<Expr>),
    /// Keys as they are on the wire, with their values.
    Object(Vec<(String, Expr)>),
}

impl Expr {
    pub fn atom(code: impl ToString) -> Self {
        Self::Atom(code.to_string())
    }

    pub fn json(value: &Value) -> Self {
        match value {
            Value::Array(items) => Self::array(items),
            Value::Object(entries) => {
                let entry = |(key, value): (&String, _)| (key.clone(), Self::json(value));
                Self::Object(entries.iter().map(entry).collect())
            }
            Value::String(text) => Self::Atom(string(text)),
            Value::Number(value) => Self::Atom(number(value)),
            Value::Null | Value::Bool(_) => Self::atom(value),
        }
    }

    pub fn array(values: &[Value]) -> Self {
        Self::Array(values.iter().map(Self::json).collect())
    }

    /// The code, for a line that has `indent` spaces and then `taken` bytes before it.
    pub fn print(&self, indent: usize, taken: usize) -> String {
        let line = self.line();
        let lead = " ".repeat(indent + 2);
        let item = |key: String, value: &Self| {
            format!("{lead}{key}{},\n", value.print(indent + 2, key.len()))
        };
        let (open, items, close): (_, String, _) = match self {
            _ if indent + taken + line.len() < WIDTH => return line,
            Self::Atom(_) => return line,
            Self::Array(items) => {
                let items = items.iter().map(|it| item(String::new(), it));
                ('[', items.collect(), ']')
            }
            Self::Object(entries) => {
                let entries = entries.iter();
                let items = entries.map(|(name, it)| item(format!("{}: ", key(name)), it));
                ('{', items.collect(), '}')
            }
        };
        format!("{open}\n{items}{}{close}", &lead[2..])
    }

    /// The code on one line.
    pub fn line(&self) -> String {
        match self {
            Self::Atom(code) => code.clone(),
            Self::Array(items) => {
                let items: Vec<_> = items.iter().map(Self::line).collect();
                format!("[{}]", items.join(", "))
            }
            Self::Object(entries) if entries.is_empty() => "{}".to_owned(),
            Self::Object(entries) => {
                let entry = |(name, it): &(String, Self)| format!("{}: {}", key(name), it.line());
                let entries: Vec<_> = entries.iter().map(entry).collect();
                format!("{{ {} }}", entries.join(", "))
            }
        }
    }
}

/// A string in double quotes.
pub fn string(text: &str) -> String {
    quoted(text, '"')
}

/// JSON text as a string, in single quotes since it is full of double ones.
pub fn json_text(json: &str) -> String {
    quoted(json, '\'')
}

fn quoted(text: &str, quote: char) -> String {
    let mut code = String::from(quote);
    for character in text.chars() {
        match character {
            '\n' => code.push_str("\\n"),
            _ if character == quote || character == '\\' => code.extend(['\\', character]),
            _ if is_hidden(character) => code.extend(character.escape_unicode()),
            _ => code.push(character),
        }
    }
    // Linters take `${` for a template literal with the wrong quotes.
    code.replace("${", "$\\u{7b}") + quote.encode_utf8(&mut [0; 4])
}

/// Whether a reader of the code could not see this character, or would take it for a space.
pub fn is_hidden(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(character, '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{206f}' | '\u{feff}')
}

/// The nearest double, in its shortest spelling.
pub fn number(number: &Number) -> String {
    let double = number.as_f64().expect("every number is near a double");
    let text = format!("{double:?}");
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}

/// The name of a property in a type.
pub fn property(name: &str) -> String {
    match is_identifier(name) {
        true => name.to_owned(),
        false => string(name),
    }
}

/// A key in an object literal, where a bare `__proto__` would set the prototype.
pub fn key(name: &str) -> String {
    match name {
        "__proto__" => format!("[{}]", string(name)),
        _ => property(name),
    }
}

/// What follows an object to read its property.
pub fn access(name: &str) -> String {
    match is_identifier(name) {
        true => format!(".{name}"),
        false => format!("[{}]", string(name)),
    }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && (name.chars()).all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '$')
}
