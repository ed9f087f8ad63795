//! `handlers.rs`: a trait for each spec file, and the function that makes a server of them.

use proc_macro2::TokenStream;
use quote::quote;
use serde::Serialize;

use super::methods::{Method, signature};
use super::text::{self, code, ident, option};
use crate::model::{Group, Model, Signature};
use crate::schema;

pub fn file(model: &Model, methods: &[Method<'_>]) -> String {
    let groups = handled(model, methods);
    // As a child of this module, `calls` gives way to an item of that name beside `include_tools!`.
    let calls_docs = text::comment(
        "Calls this server's tools from a handler, with the same caller and cancellation.",
    );
    let imports = (!methods.is_empty()).then(|| {
        [
            quote!(#calls_docs #[path = "calls.rs"] pub mod calls;),
            quote!(
                use super::types;
            ),
        ]
    });
    let traits = groups.iter().map(|(group, methods)| {
        let docs = text::comment(&format!("Handles the tools of {}.", code(&group.path)));
        let (name, methods) = (
            ident(&group.ident),
            methods.iter().copied().map(declaration),
        );
        quote!(#docs pub trait #name: Send + Sync + 'static { #(#methods)* })
    });
    let items = imports.into_iter().flatten().chain(traits);
    let mut source = text::items(items.chain([server(model, &groups, methods)]).collect());
    let services: Vec<_> = model.used_services().collect();
    if !services.is_empty() {
        source += &json_constant("SERVICES", &services);
    }
    for method in methods {
        let definition = schema::tool_definition(model, method.tool);
        source += &json_constant(method.constant("DEFINITION"), &definition);
        if let Some(binding) = &method.tool.binding {
            source += &json_constant(method.constant("BINDING"), &binding.value);
        }
    }
    source
}

/// An impl of each trait for `Handlers`, whose methods answer "not implemented".
pub fn stubs(model: &Model) -> String {
    let methods = super::methods::methods(model);
    let impls = handled(model, &methods)
        .into_iter()
        .map(|(group, methods)| {
            let methods = methods.iter().map(|Method { tool, name }| {
                let (args, output) = signature(tool, quote!(tools), quote!(toolspec));
                quote! {
                    async fn #name(&self, _args: #args, _cx: toolspec::Context)
                        -> Result<#output, toolspec::ToolError> {
                        Err(toolspec::ToolError::not_implemented())
                    }
                }
            });
            let name = ident(&group.ident);
            quote!(impl tools::#name for Handlers { #(#methods)* })
        });
    text::items(impls.collect()).replace("    }\n    async fn", "    }\n\n    async fn")
}

/// A file's trait, and its methods.
type Trait<'m> = (&'m Group, Vec<&'m Method<'m>>);

/// The files that have tools with no binding, each with those tools.
fn handled<'m>(model: &'m Model, methods: &'m [Method<'m>]) -> Vec<Trait<'m>> {
    let mut traits: Vec<Trait> = model.groups.iter().map(|it| (it, Vec::new())).collect();
    for method in methods.iter().filter(|it| it.tool.binding.is_none()) {
        traits[method.tool.group].1.push(method);
    }
    traits.retain(|(_, methods)| !methods.is_empty());
    traits
}

/// The source of a `&str` constant that holds `value` as JSON.
fn json_constant(name: impl std::fmt::Display, value: &impl Serialize) -> String {
    let value = serde_json::to_value(value).expect("the model is plain data");
    format!("\nconst {name}: &str = {};\n", text::json(&value, 0))
}

fn declaration(Method { tool, name }: &Method<'_>) -> TokenStream {
    let fallback = format!("Handles {}.", code(&tool.name));
    let docs = text::docs(&tool.docs, tool.docs.text(), &fallback);
    let (args, output) = signature(tool, quote!(types), quote!(::toolspec));
    quote! {
        #docs
        fn #name(&self, args: #args, cx: ::toolspec::Context)
            -> impl ::std::future::Future<Output = Result<#output, ::toolspec::ToolError>> + Send;
    }
}

fn server(model: &Model, traits: &[Trait<'_>], methods: &[Method<'_>]) -> TokenStream {
    let names = traits.iter().map(|(group, _)| ident(&group.ident));
    let (bounds, docs) = match traits {
        [] => (
            quote!(Send + Sync + 'static),
            "A server that checks each call's arguments. It needs no handlers, so pass `()`.",
        ),
        _ => (
            quote!(#(#names)+*),
            "A server that checks each call's arguments and passes them to `handlers`.",
        ),
    };
    let env = (!model.env.is_empty())
        .then(|| quote!(let server = server.env(super::variables::VARIABLES);));
    let services =
        (model.used_services().next()).map(|_| quote!(let server = server.services(SERVICES);));
    let routes = methods.iter().map(|method| route(model, method));
    let server = &model.server;
    let [name, version] = [&server.name, &server.version].map(|it| text::string(it));
    let title = option(server.title.as_deref().map(text::string));
    let instructions = option(
        server
            .instructions
            .as_ref()
            .map(|it| text::string(&it.value)),
    );
    let (repair, ignore_keys) = (
        server.repair,
        server.ignore_keys.iter().map(|it| text::string(it)),
    );
    let docs = text::comment(docs);
    quote! {
        #docs
        pub fn server<H: #bounds>(handlers: H) -> ::toolspec::Server {
            let spec = ::toolspec::__private::ServerSpec {
                name: #name,
                version: #version,
                title: #title,
                instructions: #instructions,
                repair: #repair,
                ignore_keys: &[#(#ignore_keys),*],
            };
            let server = ::toolspec::__private::ServerBuilder::new(spec, handlers);
            #env
            #services
            #(#routes)*
            server.build()
        }
    }
}

/// The statements that add a tool to the server.
fn route(model: &Model, method: &Method<'_>) -> TokenStream {
    let (Method { tool, name }, spec) = (method, tool_spec(method));
    let add = if tool.binding.is_some() {
        let shape = |signature: &Signature| {
            let name = ident(&signature.ident);
            quote!(<types::#name as ::toolspec::SpecType>::SHAPE)
        };
        let (input, output) = (shape(&tool.input), option(tool.output.as_ref().map(shape)));
        let binding = method.constant("BINDING");
        quote!(server.bound_tool(#spec, #input, #output, #binding))
    } else {
        let group = ident(&model.groups[tool.group].ident);
        quote! {
            server.tool(#spec, |handlers, args, cx| async move {
                #group::#name(&*handlers, args, cx).await
            })
        }
    };
    let private = tool.private.then(|| quote!(let server = server.private();));
    let limit = tool.max_result_bytes.map(|bytes| {
        // The same code is compiled for targets whose `usize` has 32 bits.
        let bytes = text::number(u32::try_from(bytes).unwrap_or(u32::MAX));
        quote!(let server = server.max_result_bytes(#bytes);)
    });
    quote!(let server = #add; #private #limit)
}

fn tool_spec(method: &Method<'_>) -> TokenStream {
    let tool = method.tool;
    let (name, definition) = (text::string(&tool.name), method.constant("DEFINITION"));
    let timeout = option(tool.timeout.map(|timeout| {
        let milliseconds = text::number(u64::try_from(timeout.as_millis()).unwrap_or(u64::MAX));
        quote!(::std::time::Duration::from_millis(#milliseconds))
    }));
    let scopes = tool.scopes.iter().map(|scope| text::string(scope));
    let read_only = tool.hint("readOnlyHint") == Some(true);
    quote! {
        ::toolspec::__private::ToolSpec {
            name: #name,
            definition: #definition,
            timeout: #timeout,
            scopes: &[#(#scopes),*],
            read_only: #read_only,
        }
    }
}
