//! One difference between two versions.

use std::fmt::Display;

use serde::Serialize;
use serde_json::{Map, Value};
use toolspec_codegen::model::sample::Slot;
use toolspec_codegen::model::{Side, canonical};
use toolspec_core::table::{Field, Presence};
use toolspec_core::{Step, json_path};

/// The most values that a message shows.
const MAX_SHOWN: usize = 8;

/// One difference. It serialises as `--format json` prints it.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// Whether a call that worked may now be refused or mean something else, or a reader of the
    /// old output may now fail.
    pub breaking: bool,
    /// What kind of change it is.
    pub code: Code,
    /// `prompt` or `resource`, for a change to one of those.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<&'static str>,
    /// The name of the tool, prompt or resource, which is empty for a change to the server.
    pub tool: String,
    /// `input`, `output` or `error`, for a change inside one of the first two or an error's data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<&'static str>,
    /// A JSONPath into that side, with `[*]` for any item and `.*` for any other key.
    pub path: String,
    /// What changed, on one line.
    pub message: String,
    /// Arguments that the old version accepts and the new one refuses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witness: Option<Value>,
}

/// A change inside a type, which becomes a [`Change`] for each tool that uses the type.
pub struct Note<'a> {
    pub breaking: bool,
    pub code: Code,
    /// The field that it concerns.
    pub slot: Option<Slot<'a>>,
    pub message: String,
}

/// The kinds of change, which `docs/evolving.md` explains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    ToolAdded,
    ToolRemoved,
    ToolRenamed,
    PromptAdded,
    PromptRemoved,
    ResourceAdded,
    ResourceRemoved,
    UriChanged,
    FieldAdded,
    FieldRemoved,
    FieldRenamed,
    OldNameAdded,
    OldNameRemoved,
    ErrorAdded,
    ErrorRemoved,
    InputNarrowed,
    InputWidened,
    OutputNarrowed,
    OutputWidened,
    OutputAdded,
    OutputRemoved,
    Undecided,
    DefaultChanged,
    MeaningChanged,
    ScopeAdded,
    ScopeRemoved,
    NotReadOnly,
    SettingChanged,
    BindingChanged,
    VariableChanged,
    Renamed,
    TextChanged,
}

impl Change {
    /// A change that breaks nothing, to a tool as a whole.
    pub(super) fn new(tool: &str, code: Code, message: String) -> Self {
        Self {
            breaking: false,
            code,
            kind: None,
            tool: tool.to_owned(),
            side: None,
            path: "$".to_owned(),
            message,
            witness: None,
        }
    }

    pub(super) fn breaking_if(self, breaking: bool) -> Self {
        Self { breaking, ..self }
    }

    pub(super) fn at<'a>(self, side: Side, slots: impl IntoIterator<Item = Slot<'a>>) -> Self {
        let mut path = "$".to_owned();
        for slot in slots {
            match slot {
                Slot::AnyItem => path += "[*]",
                Slot::OtherKey => path += ".*",
                Slot::Item(index) => path += &json_path(&[Step::Index(index)])[1..],
                Slot::Key(key) => path += &json_path(&[Step::Key(key.to_owned())])[1..],
            }
        }
        let side = Some(match side {
            Side::Input => "input",
            Side::Output => "output",
        });
        Self { side, path, ..self }
    }
}

impl<'a> Note<'a> {
    /// A note that breaks nothing, on a type as a whole.
    pub fn new(code: Code, message: String) -> Self {
        Self {
            breaking: false,
            code,
            slot: None,
            message,
        }
    }

    pub fn breaking(code: Code, message: String) -> Self {
        Self {
            breaking: true,
            ..Self::new(code, message)
        }
    }

    pub fn on(self, field: &'a Field) -> Self {
        let slot = Some(Slot::Key(&field.name));
        Self { slot, ..self }
    }

    /// The change to a tool that has the type at `path`.
    pub fn change(&self, tool: &str, side: Side, path: impl Iterator<Item = Slot<'a>>) -> Change {
        let change = Change::new(tool, self.code, self.message.clone());
        (change.breaking_if(self.breaking)).at(side, path.chain(self.slot))
    }
}

/// Says how `subject` went from `old` to `new`.
pub fn changed(subject: &str, old: Option<impl Display>, new: Option<impl Display>) -> String {
    match (old, new) {
        (Some(old), Some(new)) => format!("{subject} changed from {old} to {new}"),
        (Some(old), None) => format!("{subject} {old} was removed"),
        (None, Some(new)) => format!("{subject} {new} was added"),
        (None, None) => format!("{subject} changed"),
    }
}

/// The same, if there is a difference.
pub fn difference<T: Display + PartialEq>(
    subject: &str,
    [old, new]: [Option<T>; 2],
) -> Option<String> {
    (old != new).then(|| changed(subject, old, new))
}

/// `text` in quotes, with whatever cannot be seen escaped, so that a reviewer sees it.
pub fn quoted(text: impl AsRef<str>) -> String {
    format!("{:?}", text.as_ref())
}

/// Says that a field exists on one side only.
pub fn field_came_or_went(field: &Field, came: bool) -> (Code, String) {
    let presence = if field.is_required() {
        "required"
    } else {
        "optional"
    };
    match came {
        true => (Code::FieldAdded, format!("{presence} field was added")),
        false => (Code::FieldRemoved, format!("{presence} field was removed")),
    }
}

/// What became of a field's default. It breaks if a call that left the field out means something else.
pub fn default_change<'a>(old: &'a Field, new: &Presence, is_nullable: bool) -> Option<Note<'a>> {
    let (defaults, breaking) = match (&old.presence, new) {
        (Presence::Default(old), Presence::Default(new)) if canonical(old) != canonical(new) => {
            ([Some(old), Some(new)], true)
        }
        (Presence::Default(old), Presence::Optional) => ([Some(old), None], true),
        // A field that is optional and nullable is left out to say "change nothing".
        (Presence::Optional, Presence::Default(new)) => ([None, Some(new)], is_nullable),
        (Presence::Required, Presence::Default(new)) => ([None, Some(new)], false),
        _ => return None,
    };
    let message = changed("default", defaults[0], defaults[1]);
    let note = Note::new(Code::DefaultChanged, message).on(old);
    Some(Note { breaking, ..note })
}

/// Each key whose value differs, with a message.
pub fn entry_changes([old, new]: [&Map<String, Value>; 2]) -> impl Iterator<Item = (&str, String)> {
    let keys = old
        .keys()
        .chain(new.keys().filter(|key| !old.contains_key(*key)));
    keys.filter(|key| old.get(*key).map(canonical) != new.get(*key).map(canonical))
        .map(|key| (key.as_str(), changed(key, old.get(key), new.get(key))))
}

/// The first few of `values`, and a count of the rest.
pub fn shown(values: &[Value]) -> String {
    let first: Vec<String> = values
        .iter()
        .take(MAX_SHOWN)
        .map(Value::to_string)
        .collect();
    match values.len().saturating_sub(MAX_SHOWN) {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
