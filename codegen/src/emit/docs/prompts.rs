//! The pages of prompts and resources.

use toolspec_core::content::{Message, Role, Source};

use super::markdown::{code, line, table};
use super::page::Page;
use super::{errors, facts};
use crate::emit::outline;
use crate::model::{Completions, Model, Prompt, Resource, Side};

/// A longer message, such as a whole file, is cut after this many characters.
const MAX_MESSAGE_CHARS: usize = 2000;

pub fn prompt_page(mut page: Page, model: &Model, prompt: &Prompt) -> Vec<String> {
    page.docs(&prompt.tool.docs);
    page.push(facts::list(&prompt.tool, [completed(&prompt.completions)]));
    page.heading(2, "Arguments");
    page.signature(&prompt.tool.input, Side::Input);
    page.heading(2, "Messages");
    page.push(match &prompt.messages {
        Some(messages) => {
            let rows = Vec::from_iter(messages.iter().map(|it| message(&it.value)));
            table(["From", "Content"], &rows)
        }
        None => "The server writes them for each request.".to_owned(),
    });
    errors::section(&mut page, model, &prompt.tool);
    page.finish()
}

pub fn resource_page(mut page: Page, model: &Model, resource: &Resource) -> Vec<String> {
    let (tool, uri) = (&resource.tool, &resource.uri.value);
    page.docs(&tool.docs);
    let mime_type = resource.mime_type.as_deref().map(code);
    let own = [
        ("URI", code(&uri.to_string())),
        ("Media type", mime_type.unwrap_or_default()),
        completed(&resource.completions),
    ];
    page.push(facts::list(tool, own));
    if !uri.is_exact() {
        page.heading(2, "Variables");
        page.signature(&tool.input, Side::Input);
    }
    if let Some(output) = &tool.output {
        page.heading(2, "Content");
        page.signature(output, Side::Output);
    }
    errors::section(&mut page, model, tool);
    page.finish()
}

fn completed(completions: &Completions) -> (&'static str, String) {
    let fields = Vec::from_iter(completions.values.keys().map(|name| code(name)));
    ("Completions for", fields.join(", "))
}

fn message(message: &Message) -> [String; 2] {
    let role = match message.role {
        Role::User => "user",
        Role::Assistant => "assistant",
    };
    let content = match &message.content {
        Source::Text(template) => {
            let text = outline::template(template);
            match text.char_indices().nth(MAX_MESSAGE_CHARS) {
                Some((end, _)) => line(&text[..end]) + "…",
                None => line(&text),
            }
        }
        Source::Binary { mime_type, .. } => format!("*A file of type* {}", code(mime_type)),
        Source::Resource(uri) => format!("*The resource* {}", code(&uri.to_string())),
    };
    [role.to_owned(), content]
}
