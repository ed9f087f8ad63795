//! What `init` and `import` call the packages that they switch on.

use toolspec_codegen::model::naming;

/// Within npm's limit of 214, with room for the suffix.
const LONGEST_STEM: usize = 200;

/// The suffix keeps it clear of Python's keywords and standard modules.
pub fn python(server: &str) -> String {
    let stem: String = naming::snake(server).chars().take(LONGEST_STEM).collect();
    format!("{}_tools", stem.trim_end_matches("_tools"))
}

pub fn typescript(server: &str) -> String {
    match python(server).as_str() {
        "tools_tools" => "tools".to_owned(),
        name => name.replace('_', "-"),
    }
}
