//! The names that a new crate takes from its folder.

use std::path::Path;

use anyhow::bail;
use toolspec_codegen::model::naming;

use crate::{Usage, package_name};

/// Cargo refuses these for a binary, or they would hide a crate that generated code needs.
const RESERVED: [&str; 9] = [
    "build",
    "deps",
    "examples",
    "incremental",
    "std",
    "core",
    "test",
    "toolspec",
    "toolspec-codegen",
];

pub struct Package {
    pub name: String,
}

impl Package {
    pub fn named_after(dir: &Path) -> anyhow::Result<Self> {
        let dir = dir.canonicalize().or_else(|_| std::path::absolute(dir))?;
        let folder = dir.file_name().unwrap_or_default().to_string_lossy();
        let is_usable = folder.starts_with(|c: char| c.is_ascii_alphabetic())
            && folder
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
        let name = match is_usable {
            true => folder.into_owned(),
            false => naming::snake(&folder).replace('_', "-"),
        };
        if RESERVED.contains(&name.replace('_', "-").as_str()) {
            bail!(Usage(format!(
                "a crate cannot be called {name}; choose another folder"
            )));
        }
        Ok(Self { name })
    }

    pub fn python_package(&self) -> String {
        package_name::python(&self.name)
    }

    pub fn typescript_package(&self) -> String {
        package_name::typescript(&self.name)
    }

    pub fn go_module(&self) -> String {
        format!("example.com/{}/tools", self.name.to_ascii_lowercase())
    }
}
