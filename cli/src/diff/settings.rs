//! Changes to the server, and to what a tool has besides its input and output.

use toolspec_codegen::model::sample::Slot;
use toolspec_codegen::model::{Model, Server, Side, Tool};
use toolspec_core::binding::{DEFAULT_MAX_RESULT_BYTES, DEFAULT_TIMEOUT};

use super::change::{Change, Code, difference, entry_changes, quoted};
use super::notes::texts;
use super::version::VersionedShape;

/// Changes to what `tools/list` says of a tool.
pub fn published(tools @ [old, new]: [&Tool; 2], with_deprecation: bool) -> Vec<Change> {
    let change = |code, message| Change::new(&old.name, code, message);
    let annotations = tools.map(|it| it.annotations.as_ref().map(|it| it.value.clone()));
    let annotations = annotations.map(Option::unwrap_or_default);
    let mut changes = Vec::new();
    for (key, message) in entry_changes(annotations.each_ref()) {
        let breaking = withdraws_promise(tools, key);
        let code = match key {
            "readOnlyHint" if breaking => Code::NotReadOnly,
            _ => Code::SettingChanged,
        };
        changes.push(change(code, message).breaking_if(breaking));
    }
    let meta = entry_changes(tools.map(|it| &it.meta)).map(|(_, it)| format!("in meta, {it}"));
    let icons = (old.icons != new.icons).then(|| "icons changed".to_owned());
    changes.extend(meta.chain(icons).map(|it| change(Code::SettingChanged, it)));
    let texts = texts(tools.map(|it| vec![&it.docs]), with_deprecation);
    changes.extend(texts.into_iter().map(|it| change(Code::TextChanged, it)));
    changes
}

/// Whether a hint has lost the value that lets a client run or repeat the tool unasked. MCP's
/// default for each is the other value.
fn withdraws_promise([old, new]: [&Tool; 2], hint: &str) -> bool {
    let writes = new.hint("readOnlyHint") != Some(true);
    let promise = match hint {
        "readOnlyHint" => true,
        "openWorldHint" => false,
        // These two mean nothing on a tool that only reads.
        "destructiveHint" if writes => false,
        "idempotentHint" if writes => true,
        _ => return false,
    };
    old.hint(hint) == Some(promise) && new.hint(hint) != Some(promise)
}

/// Changes to the settings of a tool that `tools/list` does not publish.
pub fn unpublished(models: [&Model; 2], tools @ [old, new]: [&Tool; 2]) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut note = |code, message: Option<String>, breaking| {
        changes.extend(message.map(|it| Change::new(&old.name, code, it).breaking_if(breaking)));
    };
    for scope in new.scopes.iter().filter(|it| !old.scopes.contains(it)) {
        note(
            Code::ScopeAdded,
            difference("scope", [None, Some(quoted(scope))]),
            true,
        );
    }
    for scope in old.scopes.iter().filter(|it| !new.scopes.contains(it)) {
        note(
            Code::ScopeRemoved,
            difference("scope", [Some(quoted(scope)), None]),
            false,
        );
    }
    let timeouts = tools.map(|it| it.timeout.map(|it| format!("{it:?}")));
    // A team may move a tool from a handler to a binding, whose own limits then break nothing.
    let is_newly_bound = old.binding.is_none() && new.binding.is_some();
    let old_timeout = old.timeout.or(is_newly_bound.then_some(DEFAULT_TIMEOUT));
    let is_shorter = is_tighter(old_timeout, new.timeout);
    note(
        Code::SettingChanged,
        difference("timeout", timeouts),
        is_shorter,
    );
    let old_size = (old.max_result_bytes).or(is_newly_bound.then_some(DEFAULT_MAX_RESULT_BYTES));
    note(
        Code::SettingChanged,
        difference("maxResultBytes", tools.map(|it| it.max_result_bytes)),
        is_tighter(old_size, new.max_result_bytes),
    );
    let names = tools.map(|it| it.code_name.as_ref());
    note(Code::Renamed, difference("name", names), false);
    let traits = [0, 1].map(|at| Some(&models[at].groups[tools[at].group].ident));
    note(Code::Renamed, difference("trait", traits), false);
    changes
}

/// Whether a limit was added or lowered.
fn is_tighter<T: Ord>(old: Option<T>, new: Option<T>) -> bool {
    new.is_some_and(|new| old.is_none_or(|old| new < old))
}

/// The keys that repair starts or stops removing from one tool's calls. It spares a tool's own fields.
pub fn ignored_keys(tool: &str, inputs @ [old, new]: &[VersionedShape<'_>; 2]) -> Vec<Change> {
    let declares = |input: &VersionedShape<'_>, key: &str| {
        (input.alternatives()).any(|it| it.end.view.field(key).is_some())
    };
    let removes = |input: &VersionedShape<'_>, key: &String| {
        let server = &input.version.model.server;
        server.repair && server.ignore_keys.contains(key) && !declares(input, key)
    };
    let keys = inputs
        .iter()
        .flat_map(|it| &it.version.model.server.ignore_keys);
    let changes = keys.filter_map(|key| {
        let message = match (removes(old, key), removes(new, key)) {
            (false, true) if old.alternatives().any(|it| it.end.sends_other_keys()) => {
                "was kept, and is now removed by repair"
            }
            (true, false) if declares(new, key) => "was removed by repair, and is now read",
            _ => return None,
        };
        let change = Change::new(tool, Code::MeaningChanged, message.to_owned());
        Some(change.breaking_if(true).at(Side::Input, [Slot::Key(key)]))
    });
    changes.collect()
}

pub fn server(models: [&Model; 2]) -> Vec<Change> {
    let servers @ [old, new] = models.map(|it| &it.server);
    let package = |subject, read: fn(&Model) -> Option<&String>| {
        read(models[0])?;
        let message = difference(subject, models.map(read))?;
        Some(Change::new("", Code::Renamed, message))
    };
    let text = |subject, read: fn(&Server) -> Option<&String>| {
        let message = difference(subject, servers.map(|it| read(it).map(quoted)))?;
        Some(Change::new("", Code::TextChanged, message))
    };
    let setting =
        |message, breaking| Change::new("", Code::SettingChanged, message).breaking_if(breaking);
    let mut changes = vec![
        text("name", |it| Some(&it.name)),
        text("title", |it| it.title.as_ref()),
        text("instructions", |it| {
            it.instructions.as_ref().map(|it| &it.value)
        }),
        package("Python package", |it| it.python_package.as_ref()),
        package("Go module", |it| it.go_module.as_ref()),
        package("TypeScript package", |it| it.typescript_package.as_ref()),
        difference("repair", servers.map(|it| Some(it.repair))).map(|it| setting(it, old.repair)),
    ];
    for key in old
        .ignore_keys
        .iter()
        .filter(|it| !new.ignore_keys.contains(it))
    {
        changes.push(
            difference("ignored key", [Some(quoted(key)), None]).map(|it| setting(it, old.repair)),
        );
    }
    for key in new
        .ignore_keys
        .iter()
        .filter(|it| !old.ignore_keys.contains(it))
    {
        changes.push(
            difference("ignored key", [None, Some(quoted(key))]).map(|it| setting(it, false)),
        );
    }
    changes.into_iter().flatten().collect()
}
