//! The servers that `--watch` puts in place of the first.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

use anstream::eprintln;
use toolspec::Server;
use toolspec_codegen::load::{Renderer, Severity};

use super::server::{self, Handlers};
use crate::report::{self, counted};
use crate::watch::Changes;

/// Further reports are dropped while this many wait for stderr.
const WAITING_REPORTS: usize = 16;

/// A server for each change that leaves the specs without errors. Every change is reported.
pub fn servers(
    mut changes: Changes,
    specs: PathBuf,
    handlers: Handlers,
) -> impl Iterator<Item = Server> {
    // Some clients never read stderr, and that must not stop the next reload.
    let (reports, waiting) = mpsc::sync_channel(WAITING_REPORTS);
    thread::spawn(move || waiting.iter().for_each(|report| eprintln!("{report}")));
    let reloads = std::iter::repeat_with(move || {
        changes.wait();
        let loaded = load(&specs, handlers, &mut changes);
        let _ = reports.try_send(match &loaded {
            Ok(server) => format!("Read {}.", counted(server.tools().len(), "tool")),
            Err(errors) => format!("{errors}The specs have errors, so the last good ones stay."),
        });
        loaded.ok()
    });
    reloads.flatten()
}

/// The specs' server, or their errors as they are printed.
fn load(specs: &Path, handlers: Handlers, changes: &mut Changes) -> Result<Server, String> {
    let printed = |error: anyhow::Error| format!("error: {error:#}\n");
    let project = report::load(specs).map_err(printed)?;
    changes.follow(&project);
    let renderer = Renderer::new(&project.sources).colored();
    let errors = (project.diagnostics.iter()).filter(|it| it.severity == Severity::Error);
    let errors: String = errors.map(|it| renderer.render(it) + "\n\n").collect();
    match &project.model {
        Some(model) if errors.is_empty() => {
            server::from_model(model, specs, handlers).map_err(printed)
        }
        _ => Err(errors),
    }
}
