//! Rust's side of the cross-language tests, which `tests/languages/README.md` describes.
//!
//! `write DIR [SET..]` makes the packages and the calls. `verify DIR` reads what the languages sent.

mod calls;
mod sets;
mod verify;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use toolspec_codegen::emit;
use toolspec_codegen::load::Project;
use toolspec_codegen::model::Model;
use toolspec_codegen::model::sample::Effort;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let outcome = match &arguments[..] {
        [verb, folder, only @ ..] if verb == "write" => write(Path::new(folder), only),
        [verb, folder] if verb == "verify" => verify::all(Path::new(folder)),
        _ => Err("usage: language-fixtures (write DIR [SET..] | verify DIR)".into()),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Writes the sets whose names start with one of `only`, or all of them.
fn write(folder: &Path, only: &[String]) -> Result {
    let sets = folder.join("sets");
    if sets.exists() {
        fs::remove_dir_all(&sets)?;
    }
    let is_wanted = |name: &str| only.is_empty() || only.iter().any(|it| name.starts_with(it));
    for set in sets::all(&is_wanted)? {
        let folder = sets.join(&set.name);
        set.write_specs(&folder.join("specs"))?;
        let mut model = compile(&folder)?;
        model.python_package = Some(format!("{}_tools", set.name));
        model.go_module = Some(format!("example.com/{}/tools", set.name));
        model.typescript_package = Some(format!("@sets/{}", set.name));
        let artifacts = emit::all(&model);
        let effort = match set.is_large && env::var_os("TOOLSPEC_THOROUGH").is_none() {
            true => Effort::Modest,
            false => Effort::Thorough,
        };
        let calls = calls::lines(&model, effort, &set.recorded, &artifacts["vectors.jsonl"])
            .map_err(|error| format!("{}: {error}", set.name))?;
        for (path, text) in artifacts {
            save(&folder.join("generated").join(path), &text)?;
        }
        save(&folder.join("calls.jsonl"), &calls.concat())?;
        println!(
            "{}: {} tools, {} calls",
            set.name,
            model.tools.len(),
            calls.len()
        );
    }
    Ok(())
}

/// The model of the set in this folder.
fn compile(set: &Path) -> Result<Model> {
    let Project {
        model, diagnostics, ..
    } = Project::load(&set.join("specs"));
    model.ok_or_else(|| format!("{}: {diagnostics:#?}", set.display()).into())
}

fn save(path: &Path, text: &str) -> Result {
    fs::create_dir_all(path.parent().ok_or("a file is in a folder")?)?;
    Ok(fs::write(path, text)?)
}
