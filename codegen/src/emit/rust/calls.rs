//! `calls.rs`: a function for each tool, with which a handler calls it.

use proc_macro2::TokenStream;
use quote::quote;

use super::methods::{Method, signature};
use super::text::{self, code};

pub fn file(methods: &[Method<'_>]) -> Vec<TokenStream> {
    let function = |Method { tool, name, .. }: &Method<'_>| {
        let fallback = format!("Calls {}.", code(&tool.name));
        let docs = text::docs(&tool.docs, tool.docs.text(), &fallback);
        let (args, output) = signature(tool, quote!(types), quote!(::toolspec));
        let wire_name = text::string(&tool.name);
        let call = match tool.output {
            Some(_) => quote!(call_typed),
            None => quote!(call_for_content),
        };
        quote! {
            #docs
            pub async fn #name(cx: &::toolspec::Context, args: #args)
                -> Result<#output, ::toolspec::ToolError> {
                ::toolspec::__private::#call(cx, #wire_name, &args).await
            }
        }
    };
    let imports = quote!(
        use super::types;
    );
    [imports]
        .into_iter()
        .chain(methods.iter().map(function))
        .collect()
}
