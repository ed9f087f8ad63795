//! Writes the templates of a binding.

/// A template that gives this text, whatever braces it has.
pub fn literal(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

/// The placeholder of a variable.
pub fn variable(name: &str) -> String {
    format!("{{env.{name}}}")
}

/// The placeholder of the argument that these keys lead to.
pub fn argument(keys: &[&str]) -> String {
    format!("{{{}}}", argument_path(keys))
}

/// What stands between the braces of that placeholder.
pub fn argument_path(keys: &[&str]) -> String {
    let mut path = String::new();
    for key in keys {
        let is_word = key.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_')
            && key
                .chars()
                .all(|it| it.is_ascii_alphanumeric() || "_-".contains(it));
        path += &match (is_word, path.is_empty()) {
            (true, false) => format!(".{key}"),
            (true, true) if *key != "env" => (*key).to_owned(),
            _ => format!("['{}']", key.replace('\\', "\\\\").replace('\'', "\\'")),
        };
    }
    path
}
