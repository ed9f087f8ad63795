//! `toolspec diff`.

mod accept;
mod bindings;
mod command;
mod cost;
mod meaning;
mod old_names;
mod prompts;
mod random_edits;
mod random_unions;
mod reading;
mod same_reading;

use serde_json::{Value, json};
use toolspec_cli::diff::{Change, Extent, compare};
use toolspec_codegen::load::{Project, SourceFile};
use toolspec_codegen::model::{Model, Side};

fn project(text: String) -> Project {
    let (path, relative) = ("a.yaml".into(), "a.yaml".to_owned());
    Project::from_sources(vec![SourceFile {
        path,
        relative,
        text,
    }])
}

fn accepts(model: &Model, tool: &str, arguments: &Value) -> bool {
    let tool = model.tools.iter().find(|it| it.name == tool).unwrap();
    (model.shapes).accepts(tool.input.definition.shape(), arguments, Side::Input)
}

/// The changes, once every witness has been tried on both versions.
fn changes(old: &Model, new: &Model) -> Vec<Change> {
    let changes = compare(old, new, Extent::Specs);
    for change in &changes {
        if let Some(witness) = &change.witness {
            assert!(change.breaking, "{change:?}");
            assert!(accepts(old, &change.tool, witness), "{change:?}");
            assert!(!accepts(new, &change.tool, witness), "{change:?}");
        }
    }
    changes
}

fn model(types: &str, tool: &str) -> Model {
    let project = project(format!(
        "toolspec: 1\ntypes: {{ {types} }}\ntools: {{ t: {tool} }}"
    ));
    project
        .model
        .unwrap_or_else(|| panic!("{types} {tool}: {:?}", project.diagnostics))
}

fn tool_changes(old: &str, new: &str) -> Vec<Change> {
    changes(&model("", old), &model("", new))
}

/// The breaking changes when the type of one field goes from `old` to `new`.
fn breaks(side: &str, old: &str, new: &str) -> Vec<Change> {
    let tool = |ty| format!("{{ {side}: {{ x: {ty} }} }}");
    let mut changes = tool_changes(&tool(old), &tool(new));
    changes.retain(|it| it.breaking);
    changes
}

fn summary(changes: &[Change]) -> Vec<String> {
    let line = |it: &Change| {
        let mark = if it.breaking { "!" } else { "" };
        format!(
            "{mark}{} {} {}",
            json!(it.code).as_str().unwrap(),
            it.path,
            it.message
        )
    };
    changes.iter().map(line).collect()
}
