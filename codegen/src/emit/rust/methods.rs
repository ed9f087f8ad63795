//! What each tool is called in Rust, as a trait's method and as a function of `calls`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::text::ident;
use crate::model::{Model, Tool};
use crate::naming::{self, Claim};

pub struct Method<'m> {
    pub tool: &'m Tool,
    pub name: Ident,
}

impl Method<'_> {
    /// The name of one of the tool's constants.
    pub fn constant(&self, suffix: &str) -> Ident {
        let name = self.name.to_string();
        let name = name.trim_start_matches("r#").to_ascii_uppercase();
        format_ident!("{name}_{suffix}")
    }
}

/// One for each tool. No two traits share a name, since one type implements them all, and a tool
/// keeps its name when it gains or loses a binding.
pub fn methods(model: &Model) -> Vec<Method<'_>> {
    let claim = |tool: &Tool| Claim::new(&tool.name, tool.code_name.as_deref(), naming::snake);
    let names = naming::assign(&model.tools.iter().map(claim).collect::<Vec<_>>(), "_");
    let method = |(tool, name): (_, String)| Method {
        tool,
        name: ident(&name),
    };
    model.tools.iter().zip(names).map(method).collect()
}

/// The types of a tool's arguments and of its result.
pub fn signature(
    tool: &Tool,
    types: TokenStream,
    runtime: TokenStream,
) -> (TokenStream, TokenStream) {
    let args = ident(&tool.input.ident);
    let output = match tool.output.as_ref().map(|output| ident(&output.ident)) {
        Some(output) => quote!(#types::#output),
        None => quote!(#runtime::Content),
    };
    (quote!(#types::#args), output)
}
