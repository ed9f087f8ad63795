//! What each tool, prompt and resource is called in Rust, as a trait's method and, for a tool, as a
//! function of `calls`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::text::ident;
use crate::model::{Model, Primitive, Prompt, Resource, Tool};
use crate::naming::{self, Claim};

pub struct Method<'m> {
    pub tool: &'m Tool,
    pub owner: Owner<'m>,
    pub name: Ident,
    /// Each field with `complete: true`, and the name of its method.
    pub completers: Vec<(&'m str, Ident)>,
}

/// What a [`Method`] answers.
#[derive(Clone, Copy)]
pub enum Owner<'m> {
    Tool,
    Prompt(&'m Prompt),
    Resource(&'m Resource),
}

impl Method<'_> {
    /// The name of one of its constants.
    pub fn constant(&self, suffix: &str) -> Ident {
        let name = self.name.to_string();
        let name = name.trim_start_matches("r#").to_ascii_uppercase();
        format_ident!("{name}_{suffix}")
    }

    /// Whether its file's trait has it.
    pub fn has_handler(&self) -> bool {
        match self.owner {
            Owner::Tool => self.tool.binding.is_none(),
            Owner::Prompt(prompt) => prompt.has_handler(),
            Owner::Resource(resource) => resource.has_handler(),
        }
    }
}

impl<'m> Owner<'m> {
    fn completed_fields(self) -> &'m [String] {
        match self {
            Self::Tool => &[],
            Self::Prompt(prompt) => &prompt.completions.handled,
            Self::Resource(resource) => &resource.completions.handled,
        }
    }
}

/// One for each tool, prompt and resource, in that order. No two traits share a name, since one
/// type implements them all, and a tool keeps its name when it gains or loses a binding.
pub fn methods(model: &Model) -> Vec<Method<'_>> {
    let owners = (model.tools.iter().map(|_| Owner::Tool))
        .chain(model.prompts.iter().map(Owner::Prompt))
        .chain(model.resources.iter().map(Owner::Resource));
    let owners = Vec::from_iter(model.callables().zip(owners));
    let mut claims = Vec::new();
    for (tool, owner) in &owners {
        let own = claim(tool);
        let completers = owner.completed_fields().iter().map(|field| Claim {
            wanted: naming::snake(&format!("complete_{}_{}", own.wanted, naming::snake(field))),
            key: format!("{}/{field}", own.key),
            rank: u8::MAX,
        });
        claims.push(own.clone());
        claims.extend(completers);
    }
    let mut names = naming::assign(&claims, "_")
        .into_iter()
        .map(|it| ident(&it));
    let mut methods = Vec::new();
    for (tool, owner) in owners {
        let fields = owner.completed_fields().iter().map(String::as_str);
        methods.push(Method {
            tool,
            owner,
            name: names.next().expect("each has a claim"),
            completers: fields.zip(&mut names).collect(),
        });
    }
    methods
}

/// A tool wins a name that a prompt or a resource also wants.
fn claim(tool: &Tool) -> Claim {
    let own = Claim::new(&tool.name, tool.code_name.as_deref(), naming::snake);
    if tool.primitive == Primitive::Tool {
        return own;
    }
    let noun = tool.primitive.noun();
    Claim {
        wanted: naming::snake(&format!("{noun}_{}", own.wanted)),
        key: format!("{noun} {}", own.key),
        rank: own.rank + u8::MAX / 2,
    }
}

/// The types of its arguments and of its result.
pub fn signature(
    tool: &Tool,
    types: TokenStream,
    runtime: TokenStream,
) -> (TokenStream, TokenStream) {
    let args = ident(&tool.input.ident);
    let output = match tool.output.as_ref().map(|output| ident(&output.ident)) {
        Some(output) => quote!(#types::#output),
        None if tool.primitive == Primitive::Prompt => quote!(#runtime::Messages),
        None => quote!(#runtime::Content),
    };
    (quote!(#types::#args), output)
}
