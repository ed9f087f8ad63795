//! `errors.rs`: a constructor for each declared error.

use proc_macro2::TokenStream;
use quote::quote;

use super::text::{self, code, ident};
use crate::model::{DeclaredError, Model};
use crate::naming::{self, Claim};

pub fn file(model: &Model) -> Vec<TokenStream> {
    let claim = |it: &DeclaredError| Claim::new(&it.code, it.code_name.as_deref(), naming::snake);
    let names = naming::assign(&model.errors.iter().map(claim).collect::<Vec<_>>(), "_");
    let errors = model.errors.iter().zip(names);
    errors
        .map(|(error, name)| constructor(error, &name))
        .collect()
}

fn constructor(error: &DeclaredError, name: &str) -> TokenStream {
    let summary = text::comment(&format!("The error {}.", code(&error.code)));
    let docs = text::docs(&error.docs, error.docs.text(), "");
    let (name, code, message) = (
        ident(name),
        text::string(&error.code),
        text::string(error.message()),
    );
    let retryable = error.retryable.then(|| quote!(.retryable()));
    let plain = quote!(::toolspec::ToolError::new(#code, #message) #retryable);
    let (parameter, body) = match error.data.as_ref().map(|it| ident(&it.ident)) {
        Some(data) => (
            quote!(data: super::#data),
            quote!(let error = #plain; ::toolspec::__private::with_declared_data(error, &data)),
        ),
        None => (quote!(), plain),
    };
    quote! {
        #summary
        #[doc = ""]
        #docs
        pub fn #name(#parameter) -> ::toolspec::ToolError { #body }
    }
}
