//! Changes to the declared errors that a tool lists.

use toolspec_codegen::model::{DeclaredError, Model, Tool};

use super::change::{Change, Code, changed, difference, quoted};

/// Each error that either version of the tool lists, as the old and the new version have it.
pub fn pairs<'a>(
    models: [&'a Model; 2],
    tools: [&'a Tool; 2],
) -> Vec<[Option<&'a DeclaredError>; 2]> {
    let [old, new] =
        [0, 1].map(|at| Vec::from_iter(tools[at].errors.iter().map(|&id| &models[at][id])));
    let find = |errors: &[&'a DeclaredError], code: &str| {
        errors.iter().copied().find(|it| it.code == code)
    };
    let added = new.iter().filter(|it| find(&old, &it.code).is_none());
    let errors = old.iter().chain(added);
    errors
        .map(|it| [find(&old, &it.code), find(&new, &it.code)])
        .collect()
}

/// The changes to one error, apart from those inside its data.
pub fn compare(tool: &str, errors: [Option<&DeclaredError>; 2]) -> Vec<Change> {
    let [Some(old), Some(new)] = errors else {
        let [old, new] = errors.map(|error| error.map(|it| quoted(&it.code)));
        let code = if new.is_some() {
            Code::ErrorAdded
        } else {
            Code::ErrorRemoved
        };
        let change = Change::new(tool, code, changed("error", old, new));
        return vec![change.breaking_if(code == Code::ErrorRemoved)];
    };
    let data = match (&old.data, &new.data) {
        (Some(_), None) => Some((Code::OutputRemoved, "data was removed")),
        (None, Some(_)) => Some((Code::OutputAdded, "data was added")),
        _ => None,
    };
    let differs = |code, subject, read: fn(&DeclaredError) -> String| {
        Some((
            code,
            difference(subject, [old, new].map(|it| Some(read(it))))?,
        ))
    };
    let changes = [
        data.map(|(code, message)| (code, message.to_owned())),
        differs(Code::SettingChanged, "retryable", |it| {
            it.retryable.to_string()
        }),
        differs(Code::Renamed, "type", |it| it.ident.clone()),
        differs(Code::TextChanged, "description", |it| quoted(it.message())),
    ];
    let change =
        |(code, message)| Change::new(tool, code, message).breaking_if(code == Code::OutputRemoved);
    changes
        .into_iter()
        .flatten()
        .map(|it| within(old, change(it)))
        .collect()
}

/// A change, as one to this error. One to an output becomes one to the error's data.
pub fn within(error: &DeclaredError, change: Change) -> Change {
    Change {
        side: change.side.map(|_| "error"),
        message: format!("in the error {}, {}", quoted(&error.code), change.message),
        ..change
    }
}
