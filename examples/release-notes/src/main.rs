//! Drafts a release in Gitea from a clone's commits. The bound tools run git and call Gitea, and
//! the handler does the part that needs logic.

mod tools {
    toolspec::include_tools!();
}

use toolspec::{Context, ToolError};

use self::tools::{CreateDraftArgs, Draft, DraftReleaseArgs, ListChangesArgs, calls};

/// The types of Conventional Commits that users care about, with their headings.
const SECTIONS: [(&str, &str); 2] = [("feat", "Features"), ("fix", "Fixes")];

struct Releases;

impl tools::ReleasesTools for Releases {
    async fn draft_release(&self, args: DraftReleaseArgs, cx: Context) -> Result<Draft, ToolError> {
        let changes = calls::list_changes(&cx, ListChangesArgs::new(args.since.clone())).await?;
        let Some(notes) = notes(&changes.subjects) else {
            let message = format!("There is no feature or fix since {}.", args.since);
            return Err(ToolError::new("nothing_to_release", message));
        };
        calls::create_draft(&cx, CreateDraftArgs::new(args.tag, notes)).await
    }
}

/// Lists the subjects under their headings, or returns `None` when none belongs under any.
fn notes(subjects: &[String]) -> Option<String> {
    let section = |(commit_type, heading): &(&str, &str)| {
        let items: String = (subjects.iter())
            .filter_map(|subject| summary(subject, commit_type))
            .map(|summary| format!("- {summary}\n"))
            .collect();
        (!items.is_empty()).then(|| format!("## {heading}\n\n{items}"))
    };
    let sections: Vec<String> = SECTIONS.iter().filter_map(section).collect();
    (!sections.is_empty()).then(|| sections.join("\n"))
}

/// Returns what follows the colon in a subject such as `fix(cart): Round totals`, if it has this type.
fn summary<'a>(subject: &'a str, commit_type: &str) -> Option<&'a str> {
    let (prefix, summary) = subject.split_once(": ")?;
    (prefix.split(['(', '!']).next() == Some(commit_type)).then_some(summary)
}

fn main() -> std::process::ExitCode {
    tools::server(Releases).run()
}
