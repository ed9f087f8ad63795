//! The handler trait of each spec file, and stubs that implement them.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::methods::{Method, methods, signature};
use super::text::{self, code, ident};
use crate::model::{Group, Model, Primitive};

/// The trait of a file that has something for a handler to do.
pub struct Trait<'m> {
    pub group: &'m Group,
    methods: Vec<&'m Method<'m>>,
}

/// One method of a trait.
struct Function<'m> {
    docs: TokenStream,
    name: &'m Ident,
    parameter: &'static str,
    input: TokenStream,
    output: TokenStream,
}

pub fn traits<'m>(model: &'m Model, methods: &'m [Method<'m>]) -> Vec<Trait<'m>> {
    let empty = |group| Trait {
        group,
        methods: Vec::new(),
    };
    let mut traits = Vec::from_iter(model.groups.iter().map(empty));
    for method in methods {
        if method.has_handler() || !method.completers.is_empty() {
            traits[method.tool.group].methods.push(method);
        }
    }
    traits.retain(|it| !it.methods.is_empty());
    traits
}

/// An impl of each trait for `Handlers`, whose methods answer "not implemented".
pub fn stubs(model: &Model) -> String {
    let methods = methods(model);
    let impls = Vec::from_iter(traits(model, &methods).iter().map(Trait::stub));
    text::items(impls).replace("    }\n    async fn", "    }\n\n    async fn")
}

impl<'m> Trait<'m> {
    pub fn declaration(&self) -> TokenStream {
        let functions = self
            .functions(quote!(types), quote!(::toolspec))
            .into_iter();
        let functions = functions.map(|Function { docs, name, parameter, input, output }| {
            let parameter = ident(parameter);
            quote! {
                #docs
                fn #name(&self, #parameter: #input, cx: ::toolspec::Context)
                    -> impl ::std::future::Future<Output = Result<#output, ::toolspec::ToolError>> + Send;
            }
        });
        let has = |primitive| self.methods.iter().any(|it| it.tool.primitive == primitive);
        let kinds = [Primitive::Tool, Primitive::Prompt, Primitive::Resource].into_iter();
        let kinds = Vec::from_iter(
            kinds
                .filter(|it| has(*it))
                .map(|it| format!("{}s", it.noun())),
        );
        let kinds = match &kinds[..] {
            [first, second, third] => format!("{first}, {second} and {third}"),
            fewer => fewer.join(" and "),
        };
        let docs = format!("Handles the {kinds} of {}.", code(&self.group.path));
        let (docs, name) = (text::comment(&docs), ident(&self.group.ident));
        quote!(#docs pub trait #name: Send + Sync + 'static { #(#functions)* })
    }

    fn stub(&self) -> TokenStream {
        let functions = self.functions(quote!(tools), quote!(toolspec)).into_iter();
        let functions = functions.map(
            |Function {
                 name,
                 parameter,
                 input,
                 output,
                 ..
             }| {
                let parameter = ident(&format!("_{parameter}"));
                quote! {
                    async fn #name(&self, #parameter: #input, _cx: toolspec::Context)
                        -> Result<#output, toolspec::ToolError> {
                        Err(toolspec::ToolError::not_implemented())
                    }
                }
            },
        );
        let name = ident(&self.group.ident);
        quote!(impl tools::#name for Handlers { #(#functions)* })
    }

    /// `types` and `runtime` are the paths of the generated types and of the `toolspec` crate.
    fn functions(&self, types: TokenStream, runtime: TokenStream) -> Vec<Function<'m>> {
        let mut functions = Vec::new();
        for method in &self.methods {
            let (tool, owner) = (method.tool, code(&method.tool.name));
            if method.has_handler() {
                let (input, output) = signature(tool, types.clone(), runtime.clone());
                functions.push(Function {
                    docs: text::docs(&tool.docs, tool.docs.text(), &format!("Handles {owner}.")),
                    name: &method.name,
                    parameter: "args",
                    input,
                    output,
                });
            }
            functions.extend(method.completers.iter().map(|(field, name)| Function {
                docs: text::comment(&format!("Suggests values for {} of {owner}.", code(field))),
                name,
                parameter: "typed",
                input: quote!(#runtime::Completion),
                output: quote!(Vec<String>),
            }));
        }
        functions
    }
}
