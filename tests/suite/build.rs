//! Compiles the specs of the fixture servers, and gathers the examples of the manual's server pages.

use std::path::PathBuf;
use std::{env, fs, io};

use toolspec_codegen::Builder;

const HANDLERS: &str = "../../docs/handlers.md";
const EMBEDDING: &str = "../../docs/embedding.md";

fn main() -> io::Result<()> {
    compile("fixture", "specs/fixture");
    compile("conformance", "specs/conformance");
    compile("bindings", "../cases/bindings/specs");
    compile("mixed", "specs/mixed");

    println!("cargo::rerun-if-changed={HANDLERS}");
    println!("cargo::rerun-if-changed={EMBEDDING}");
    let guide = fs::read_to_string(HANDLERS)? + &fs::read_to_string(EMBEDDING)?;
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out_dir.join("guide.rs"), code_blocks(&guide, "rust"))?;
    // Dated as its page is, or Cargo would find it newer than this script's run every time.
    let specs = out_dir.join("notes.yaml");
    fs::write(&specs, code_blocks(&guide, "yaml"))?;
    let written = fs::File::options().write(true).open(&specs)?;
    written.set_modified(fs::metadata(HANDLERS)?.modified()?)?;
    compile("guide", specs);
    Ok(())
}

fn compile(name: &str, specs: impl Into<PathBuf>) {
    Builder::new().name(name).specs(specs).rust_only().run();
}

fn code_blocks(markdown: &str, language: &str) -> String {
    let blocks = markdown.split("```").skip(1).step_by(2);
    blocks
        .filter_map(|block| block.strip_prefix(language))
        .collect()
}
