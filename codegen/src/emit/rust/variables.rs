//! `variables.rs`: the specs' `env`, for the server and as a struct for handlers.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::text::{self, code, ident, option};
use crate::model::{Model, Variable};
use crate::naming::{self, Claim};

pub fn file(model: &Model) -> Vec<TokenStream> {
    let claim = |it: &Variable| Claim::new(&it.name, None, naming::snake);
    let names = naming::assign(&model.env.iter().map(claim).collect::<Vec<_>>(), "_");
    let names: Vec<Ident> = names.iter().map(|it| ident(it)).collect();
    let variables = || model.env.iter().zip(&names);

    let fields = variables().map(|(variable, name)| {
        let description = variable.description.as_deref().map(text::as_markdown);
        let docs = text::comment(&match description {
            Some(description) => format!("{}: {description}", code(&variable.name)),
            None => format!("{}.", code(&variable.name)),
        });
        match variable.may_be_absent() {
            true => quote!(#docs pub #name: Option<String>),
            false => quote!(#docs pub #name: String),
        }
    });
    let values = variables().map(|(variable, name)| {
        let key = text::string(&variable.name);
        match variable.may_be_absent() {
            true => quote!(#name: values.optional(#key)),
            false => quote!(#name: values.required(#key)),
        }
    });
    let shown = variables().map(|(variable, name)| {
        let label = text::string(name.to_string().trim_start_matches("r#"));
        match variable.secret {
            true => quote!(fields.field(#label, &"***");),
            false => quote!(fields.field(#label, &self.#name);),
        }
    });
    let declarations = model.env.iter().map(declaration);
    let struct_docs =
        text::comment("The variables of the specs' `env`. `Debug` masks the secrets.");
    let load_docs = text::comment(
        "Reads them from the process's environment.\n\n# Errors\n\n\
         Lists all that are needed, and are missing or empty.",
    );
    vec![
        quote!(#struct_docs #[derive(Clone)] pub struct Env { #(#fields,)* }),
        quote! {
            impl Env {
                #load_docs
                pub fn load() -> Result<Self, ::toolspec::EnvError> {
                    let values = ::toolspec::__private::load_env(VARIABLES)?;
                    Ok(Self { #(#values,)* })
                }
            }
        },
        quote! {
            impl ::std::fmt::Debug for Env {
                fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                    let mut fields = f.debug_struct("Env");
                    #(#shown)*
                    fields.finish()
                }
            }
        },
        quote!(pub(super) const VARIABLES: &[::toolspec::__private::Variable] = &[#(#declarations),*];),
    ]
}

fn declaration(variable: &Variable) -> TokenStream {
    let name = text::string(&variable.name);
    let description = text::string(variable.description.as_deref().unwrap_or_default());
    let default = option(variable.default.as_deref().map(text::string));
    let (optional, secret) = (variable.optional, variable.secret);
    quote! {
        ::toolspec::__private::Variable {
            name: #name,
            description: #description,
            default: #default,
            optional: #optional,
            secret: #secret,
        }
    }
}
