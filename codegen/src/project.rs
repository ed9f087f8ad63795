//! Reads a project's spec files and takes them through the compiler's front end.

use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::files::{self, Disk, FileSystem, Files, Loaded, NamedPath};
use crate::model::Model;
use crate::source::SourceFile;
use crate::spec::FileSpec;
use crate::{check, lint, spec, yaml};

/// A project's specs, and what the compiler made of them.
#[derive(Debug)]
#[non_exhaustive]
pub struct Project {
    /// The specs in path order, and then those that they import. An unreadable one has no text.
    pub sources: Vec<SourceFile>,
    /// Errors and warnings, in the order of their positions.
    pub diagnostics: Vec<Diagnostic>,
    /// The checked model, unless the specs have an error.
    pub model: Option<Model>,
    /// The other paths that the model depends on.
    pub named_paths: Vec<NamedPath>,
    own_files: usize,
}

impl Project {
    /// Compiles one spec file, or all those in a folder at any depth.
    pub fn load(specs: &Path) -> Self {
        Self::load_for(specs, &[])
    }

    /// As [`Self::load`], and checks the limits of `clients` as if the specs named them.
    pub fn load_for(specs: &Path, clients: &[lint::Client]) -> Self {
        Self::compile(&Disk, files::read_all(&Disk, specs), clients)
    }

    /// As [`Self::load`], with every file from `system`.
    pub fn load_from(system: &dyn FileSystem, specs: &Path) -> Self {
        Self::compile(system, files::read_all(system, specs), &[])
    }

    /// Compiles specs that are already in memory, in any order. Paths in them lead to the disk.
    pub fn from_sources(sources: Vec<SourceFile>) -> Self {
        Self::compile(
            &Disk,
            sources.into_iter().map(files::prepare).collect(),
            &[],
        )
    }

    /// Whether any diagnostic stops the build.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The specs in its own folder, and then those that they import.
    pub fn own_and_imported(&self) -> (&[SourceFile], &[SourceFile]) {
        self.sources.split_at(self.own_files)
    }

    fn compile(system: &dyn FileSystem, own: Vec<Loaded>, clients: &[lint::Client]) -> Self {
        let own_files = own.len();
        let mut files = Files::new(system, own);
        let mut diagnostics = Vec::new();
        let mut specs = Vec::new();
        // Reading a spec adds those that it imports.
        while specs.len() < files.specs.len() {
            let file = specs.len();
            specs.push(read(&mut files, file, file >= own_files, &mut diagnostics));
        }
        let sources: Vec<SourceFile> = files.specs.into_iter().map(|it| it.0).collect();
        let inputs = sources
            .iter()
            .zip(specs)
            .map(|(source, spec)| check::Input {
                path: &source.relative,
                spec: spec.ok_or(&source.text),
            });
        let mut model = check::check(inputs.collect(), &mut diagnostics);
        model.external_files = files.external;
        diagnostics.extend(lint::unknown_names(&model));
        let mut project = Self {
            sources,
            diagnostics,
            model: None,
            named_paths: files.named,
            own_files,
        };
        if !project.has_errors() {
            lint::run(&model, clients, &mut project.diagnostics);
            project.model = (!project.has_errors()).then_some(model);
        }
        // Text that is shared by an alias or by `extends` is checked once for each use.
        project
            .diagnostics
            .sort_by(|a, b| (a.span, a.code, &a.message).cmp(&(b.span, b.code, &b.message)));
        project
            .diagnostics
            .dedup_by(|a, b| (a.span, &a.message) == (b.span, &b.message));
        project
    }
}

fn read(
    files: &mut Files,
    file: usize,
    is_imported: bool,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<FileSpec> {
    let (source, refusal) = &mut files.specs[file];
    if let Some(mut refusal) = refusal.take() {
        refusal.span.file = file;
        diagnostics.push(refusal);
        return None;
    }
    let root = yaml::parse(file, &source.text, diagnostics)?;
    spec::read(&root, is_imported, files, diagnostics)
}
