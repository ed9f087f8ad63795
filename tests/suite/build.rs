//! Compiles the specs of the fixture servers, and gathers the examples of the manual's server pages.

use std::path::PathBuf;
use std::{env, fs, io};

use toolspec_codegen::Builder;

fn main() -> io::Result<()> {
    compile("fixture", "specs/fixture");
    compile("outdated", "../cases/outdated/specs");
    compile("conformance", "specs/conformance");
    compile("bindings", "../cases/bindings/specs");
    compile("mixed", "specs/mixed");
    compile("library", "specs/library");
    compile("whole", "../cases/whole/specs");
    gather(
        "guide",
        &["handlers.md", "embedding.md", "monitoring.md"],
        |blocks| blocks.concat(),
    )?;
    gather("bindings_page", &["bindings.md"], |blocks| {
        blocks[blocks.len() - 1].to_owned()
    })?;
    gather("prompts_page", &["prompts.md"], |blocks| {
        blocks[1].to_owned()
    })
}

/// Writes the Rust of some `pages` of the manual to `NAME.rs`, and compiles the `spec` that is made
/// of their YAML blocks.
fn gather(name: &str, pages: &[&str], spec: fn(&[&str]) -> String) -> io::Result<()> {
    let pages = Vec::from_iter(pages.iter().map(|page| format!("../../docs/{page}")));
    let mut text = String::new();
    for page in &pages {
        println!("cargo::rerun-if-changed={page}");
        text += &fs::read_to_string(page)?;
    }
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(
        out_dir.join(format!("{name}.rs")),
        code_blocks(&text, "rust").concat(),
    )?;
    fs::create_dir_all(out_dir.join(name))?;
    let spec = spec(&code_blocks(&text, "yaml"));
    // The file names its trait.
    let file = spec.lines().find_map(|it| it.strip_prefix("# specs/"));
    let specs = out_dir.join(name).join(file.unwrap_or("notes.yaml"));
    fs::write(&specs, &spec)?;
    // Dated as its page is, or Cargo would find it newer than this script's run every time.
    let written = fs::File::options().write(true).open(&specs)?;
    written.set_modified(fs::metadata(&pages[0])?.modified()?)?;
    compile(name, specs);
    Ok(())
}

fn compile(name: &str, specs: impl Into<PathBuf>) {
    Builder::new().name(name).specs(specs).rust_only().run();
}

fn code_blocks<'a>(markdown: &'a str, language: &str) -> Vec<&'a str> {
    let blocks = markdown.split("```").skip(1).step_by(2);
    blocks
        .filter_map(|block| block.strip_prefix(language))
        .collect()
}
