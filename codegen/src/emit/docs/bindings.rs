//! The page for whoever runs the server: its variables, and what its bound tools reach.
//!
//! Headers and a secret's default are left out, since a spec may hold a credential there.

use toolspec_core::binding::Upstream;

use super::markdown::{code, line, table};
use crate::emit::outline;
use crate::model::{Model, Variable};

/// The page's path under `docs/`.
pub const PATH: &str = "running.md";

/// The page's blocks, unless the specs have no variable and no binding. `pages` has the path
/// of each of the model's callables.
pub fn page(model: &Model, pages: &[String]) -> Option<Vec<String>> {
    let variables: Vec<_> = model.env.iter().map(variable).collect();
    let services: Vec<_> = (model.used_services())
        .map(|it| [code(&it.name), code(&outline::template(&it.url))])
        .collect();
    let bound = model.callables().zip(pages).filter_map(|(tool, path)| {
        let upstream = &tool.binding.as_ref()?.value.upstream;
        let service = match upstream {
            Upstream::Http(http) => code(&http.service),
            Upstream::Command(_) => String::new(),
        };
        let link = format!("[{}]({path})", code(&tool.name));
        Some([link, service, code(&outline::upstream(upstream))])
    });
    let bound: Vec<_> = bound.collect();
    if variables.is_empty() && bound.is_empty() {
        return None;
    }

    let mut blocks = vec![
        "# Running the server".to_owned(),
        "This page is for whoever runs the server. Clients are told none of it.".to_owned(),
    ];
    if !variables.is_empty() {
        let head = ["Variable", "Required", "Default", "Description"];
        blocks.extend([
            "## Environment variables".to_owned(),
            table(head, &variables),
        ]);
    }
    if !services.is_empty() {
        blocks.extend([
            "## Services".to_owned(),
            table(["Service", "URL"], &services),
        ]);
    }
    if !bound.is_empty() {
        let (heading, column) = match model.resources.iter().any(|it| it.tool.binding.is_some()) {
            true => ("## Bound tools and resources", "Name"),
            false => ("## Bound tools", "Tool"),
        };
        blocks.extend([
            heading.to_owned(),
            "`toolspec serve` and a Rust server answer these with no handler. \
             A server in another language needs one for each."
                .to_owned(),
            table([column, "Service", "Request or command"], &bound),
        ]);
    }
    blocks.push("[All tools and types](README.md)".to_owned());
    Some(blocks)
}

fn variable(variable: &Variable) -> [String; 4] {
    let is_required = !variable.optional && variable.default.is_none();
    let default = match &variable.default {
        Some(_) if variable.secret => code("***"),
        Some(default) => code(default),
        None => String::new(),
    };
    let secret = if variable.secret { "**Secret.** " } else { "" };
    let description = line(variable.description.as_deref().unwrap_or_default());
    [
        code(&variable.name),
        if is_required { "yes" } else { "no" }.to_owned(),
        default,
        format!("{secret}{description}").trim_end().to_owned(),
    ]
}
