//! Compiles the specs of the fixture servers, and the examples of the guide to handlers.

use std::path::PathBuf;
use std::{env, fs, io};

use toolspec_codegen::Builder;

const GUIDE: &str = "../../docs/handlers.md";

fn main() -> io::Result<()> {
    compile("fixture", "specs/fixture");
    compile("conformance", "specs/conformance");

    println!("cargo::rerun-if-changed={GUIDE}");
    let guide = fs::read_to_string(GUIDE)?;
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out_dir.join("guide.rs"), code_blocks(&guide, "rust"))?;
    // Dated as the guide is, or Cargo would find it newer than this script's run every time.
    let specs = out_dir.join("notes.yaml");
    fs::write(&specs, code_blocks(&guide, "yaml"))?;
    let written = fs::File::options().write(true).open(&specs)?;
    written.set_modified(fs::metadata(GUIDE)?.modified()?)?;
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
