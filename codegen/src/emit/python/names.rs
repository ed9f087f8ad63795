//! Python's spelling of names. One that is reserved gets a final underscore.

use crate::naming::{self, Claim};

const KEYWORDS: &[&str] = &[
    "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del", "elif",
    "else", "except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda",
    "nonlocal", "not", "or", "pass", "raise", "return", "try", "while", "with", "yield",
];

/// The builtins that a class's annotations use, and then what a pydantic model has already.
const TAKEN_IN_MODELS: &[&str] = &[
    "bool",
    "dict",
    "float",
    "int",
    "list",
    "str",
    "tuple",
    "construct",
    "copy",
    "from_orm",
    "json",
    "model_computed_fields",
    "model_config",
    "model_construct",
    "model_copy",
    "model_dump",
    "model_dump_json",
    "model_extra",
    "model_fields",
    "model_fields_set",
    "model_json_schema",
    "model_parametrized_name",
    "model_post_init",
    "model_rebuild",
    "model_validate",
    "model_validate_json",
    "model_validate_strings",
    "mro",
    "parse_file",
    "parse_obj",
    "parse_raw",
    "register",
    "schema",
    "schema_json",
    "update_forward_refs",
    "validate",
];

/// The name of a type whose name in every language is `ident`.
pub fn type_name(ident: &str) -> String {
    escaped(
        ident.to_owned(),
        &[&["False", "None", "TOOLS", "True", "UNSET"]],
    )
}

/// The class of a declared error, in a module that has these names already.
pub fn error_name(ident: &str, taken: &[&str]) -> String {
    escaped(ident.to_owned(), &[taken])
}

/// The attributes of one class, given each field's name on the wire and its `name` key.
pub fn attributes<'a>(names: impl Iterator<Item = (&'a str, Option<&'a str>)>) -> Vec<String> {
    snake_names(names, &[KEYWORDS, TAKEN_IN_MODELS])
}

/// The methods of the tools, given as for [`attributes`].
pub fn methods<'a>(names: impl Iterator<Item = (&'a str, Option<&'a str>)>) -> Vec<String> {
    snake_names(names, &[KEYWORDS])
}

fn snake_names<'a>(
    names: impl Iterator<Item = (&'a str, Option<&'a str>)>,
    reserved: &[&[&str]],
) -> Vec<String> {
    let spell = |name: &str| escaped(naming::snake(name), reserved);
    let claims: Vec<_> = names
        .map(|(wire, name)| Claim::new(wire, name, spell))
        .collect();
    naming::assign(&claims, "_")
}

fn escaped(name: String, reserved: &[&[&str]]) -> String {
    match reserved.iter().any(|list| list.contains(&name.as_str())) {
        true => name + "_",
        false => name,
    }
}

/// Sorts the names of an import statement as Python's linters ask.
pub fn sort_imports(names: &mut [String]) {
    names.sort_by_cached_key(|name| (style(name), runs(&name.to_lowercase()), runs(name)));
}

/// Sorts the names of an `__all__` as Python's linters ask.
pub fn sort_exports(names: &mut [String]) {
    names.sort_by_cached_key(|name| (style(name), runs(name)));
}

/// Constants come first, then classes, then the rest.
fn style(name: &str) -> (bool, bool) {
    let is_constant = name.len() > 1 && !name.contains(char::is_lowercase);
    (!is_constant, !name.starts_with(char::is_uppercase))
}

/// A key by which `A2` comes before `A10`.
fn runs(name: &str) -> Vec<(u8, usize, Vec<u8>)> {
    let runs = name
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    let key = |run: &[u8]| match run[0] {
        b'1'..=b'9' => (b'1', run.len(), run.to_vec()),
        first => (first, 0, run.to_vec()),
    };
    runs.map(key).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reserved_names_get_an_underscore() {
        let wire = ["from", "model_config", "list", "type", "modelName", "self"];
        assert_eq!(
            attributes(wire.into_iter().map(|name| (name, None))),
            [
                "from_",
                "model_config_",
                "list_",
                "type",
                "model_name",
                "self"
            ]
        );
        assert_eq!(
            methods([("list", None), ("a", Some("import"))].into_iter()),
            ["list", "import_"]
        );
        assert_eq!(type_name("None"), "None_");
    }
}
