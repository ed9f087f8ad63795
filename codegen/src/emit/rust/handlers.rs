//! `handlers.rs`: a trait for each spec file, and the function that makes a server of them.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use serde::Serialize;
use serde_json::json;

use super::methods::{Method, Owner};
use super::text::{self, ident, option};
use super::traits::{Trait, traits};
use crate::model::{Model, Signature};
use crate::schema;

pub fn file(model: &Model, methods: &[Method<'_>]) -> String {
    let traits = traits(model, methods);
    // As a child of this module, `calls` gives way to an item of that name beside `include_tools!`.
    let calls_docs = text::comment(
        "Calls this server's tools from a handler, with the same caller and cancellation.",
    );
    let calls =
        (!model.tools.is_empty()).then(|| quote!(#calls_docs #[path = "calls.rs"] pub mod calls;));
    let types = (!methods.is_empty()).then(|| {
        quote!(
            use super::types;
        )
    });
    let items = calls
        .into_iter()
        .chain(types)
        .chain(traits.iter().map(Trait::declaration));
    let mut source = text::items(items.chain([server(model, &traits, methods)]).collect());
    let services: Vec<_> = model.used_services().collect();
    if !services.is_empty() {
        source += &json_constant("SERVICES", &services);
    }
    for method in methods {
        let (definition, data) = match method.owner {
            Owner::Tool => (schema::tool_definition(model, method.tool), None),
            Owner::Prompt(it) => (schema::prompt_definition(model, it), Some(json!(it.data()))),
            Owner::Resource(it) => (schema::resource_definition(it), Some(json!(it.data()))),
        };
        source += &json_constant(method.constant("DEFINITION"), &definition);
        source.extend(data.map(|data| json_constant(method.constant("DATA"), &data)));
        if let Some(binding) = &method.tool.binding {
            source += &json_constant(method.constant("BINDING"), &binding.value);
        }
    }
    source
}

/// The source of a `&str` constant that holds `value` as JSON.
fn json_constant(name: impl std::fmt::Display, value: &impl Serialize) -> String {
    let value = serde_json::to_value(value).expect("the model is plain data");
    format!("\nconst {name}: &str = {};\n", text::json(&value, 0))
}

fn server(model: &Model, traits: &[Trait<'_>], methods: &[Method<'_>]) -> TokenStream {
    let names = traits.iter().map(|it| ident(&it.group.ident));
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

/// The statements that add a tool, a prompt or a resource to the server.
fn route(model: &Model, method: &Method<'_>) -> TokenStream {
    let (Method { tool, name, .. }, spec) = (method, tool_spec(method));
    let group = ident(&model.groups[tool.group].ident);
    let shape = |signature: &Signature| {
        let name = ident(&signature.ident);
        quote!(<types::#name as ::toolspec::SpecType>::SHAPE)
    };
    let (input, output) = (shape(&tool.input), option(tool.output.as_ref().map(shape)));
    let add = if tool.binding.is_some() {
        let binding = method.constant("BINDING");
        quote!(server.bound_tool(#spec, #input, #output, #binding))
    } else if !method.has_handler() {
        quote!(server.unhandled(#spec, #input, #output))
    } else {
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
    let outdated = tool.outdated.as_ref().map(|names| {
        let json = text::string(&serde_json::json!(names).to_string());
        quote!(let server = server.outdated_names(#json);)
    });
    let conversion = conversion(method, &group);
    quote!(let server = #add; #private #limit #outdated #conversion)
}

/// The statement that makes a prompt or a resource of the tool that was added last.
fn conversion(method: &Method<'_>, group: &Ident) -> Option<TokenStream> {
    let into = match method.owner {
        Owner::Tool => return None,
        Owner::Prompt(_) => quote!(into_prompt),
        Owner::Resource(_) => quote!(into_resource),
    };
    let completers = method.completers.iter().map(|(field, name)| {
        let field = text::string(field);
        quote! {
            (#field, |handlers, typed, cx| Box::pin(async move {
                #group::#name(&*handlers, typed, cx).await
            }))
        }
    });
    let data = method.constant("DATA");
    Some(quote!(let server = server.#into(#data, &[#(#completers),*]);))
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
