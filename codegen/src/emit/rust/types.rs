//! `types.rs`: the structs and enums that handlers see.

use proc_macro2::TokenStream;
use quote::quote;

use super::names::{Item, RustNames, struct_fields, variants};
use super::text::{self, code, ident};
use super::{constructors, conversions};
use crate::model::{DefinitionId, Enum, Kind, Object, Presence, Type, Union};

pub fn file(rust: &RustNames<'_>) -> Vec<TokenStream> {
    let model = rust.model;
    let mut roles = vec![None; model.definitions.len()];
    let mut aliases = Vec::new();
    for tool in model.callables() {
        for (signature, role) in tool.signatures().zip(["arguments", "result"]) {
            let role = format!("The {role} of {}.", code(&tool.name));
            if signature.ident == model[signature.definition].ident {
                roles[signature.definition.0] = Some(role);
                continue;
            }
            let (docs, alias) = (text::comment(&role), ident(&signature.ident));
            let name = rust.name(signature.definition);
            aliases.push(quote!(#docs pub type #alias = #name;));
        }
    }
    for error in &model.errors {
        if let Some(data) = &error.data {
            let role = || format!("The data of the error {}.", code(&error.code));
            roles[data.definition.0].get_or_insert_with(role);
        }
    }
    let mut items = Vec::new();
    let mut copyable = conversions::Copyable::new();
    for ((id, definition), role) in model.definitions().zip(roles) {
        let fallback = role.unwrap_or_else(|| match definition.declared_name() {
            Some(name) => format!("The type {} of the specs.", code(name)),
            None => "A type that is written in place in the specs.".to_owned(),
        });
        let docs = text::docs(&definition.ty.docs, definition.ty.docs.text(), &fallback);
        let (item, impls) = match rust.item(id) {
            Item::Struct(object) => {
                let constructor = constructors::of(rust, id, object);
                let conversions = conversions::to_bases(rust, id, object, &mut copyable);
                (
                    structure(rust, id, object),
                    [vec![constructor], conversions].concat(),
                )
            }
            Item::Enum(list) => (enumeration(rust, id, list), Vec::new()),
            Item::Union(it) => (union(rust, id, it), conversions::from_members(rust, id, it)),
            Item::TupleStruct(items) => (tuple_struct(rust, id, items), Vec::new()),
            Item::Tuple(items) => {
                let (name, items) = (rust.name(id), items.iter().map(|it| rust.ty(id, it)));
                (quote!(pub type #name = (#(#items,)*);), Vec::new())
            }
            Item::Newtype => (newtype(rust, id), Vec::new()),
            Item::None => continue,
        };
        items.push(quote!(#docs #item));
        items.extend(impls);
    }
    items.extend(aliases);
    items
}

fn structure(rust: &RustNames<'_>, id: DefinitionId, object: &Object) -> TokenStream {
    let (struct_fields, extra) = struct_fields(object);
    let fields = struct_fields
        .iter()
        .filter(|entry| !entry.field.fixed_tag)
        .map(|entry| {
            let (name, field) = (&entry.ident, entry.field);
            let fallback = format!("The {} field.", code(&field.name));
            let docs = text::docs(&field.ty.docs, rust.model.description(&field.ty), &fallback);
            let default = match &field.presence {
                Presence::Default(value) => {
                    let note = text::comment(&format!("Defaults to {}.", code(&value.to_string())));
                    quote!(#[doc = ""] #note)
                }
                Presence::Required | Presence::Optional => quote!(),
            };
            let ty = rust.field(id, field);
            quote!(#docs #default pub #name: #ty,)
        });
    let extra = extra.zip(object.extra.kept()).map(|(name, values)| {
        let (docs, ty) = (
            text::comment("The keys that are not fields."),
            rust.map(values),
        );
        quote!(#docs pub #name: #ty,)
    });
    let default = constructors::derives_default(object).then(|| quote!(Default,));
    let name = rust.name(id);
    quote! {
        #[derive(Clone, Debug, #default PartialEq)]
        pub struct #name { #(#fields)* #extra }
    }
}

fn enumeration(rust: &RustNames<'_>, id: DefinitionId, list: &Enum) -> TokenStream {
    let (listed, unlisted) = variants(list);
    let docs = list
        .values
        .iter()
        .map(|value| text::comment(&code(&value.to_string())));
    let copy = unlisted.is_none().then(|| quote!(Copy,));
    let unlisted = unlisted.map(|name| {
        let (docs, string) = (text::comment("Any other string."), rust.std("String"));
        quote!(#docs #name(#string),)
    });
    let name = rust.name(id);
    quote! {
        #[derive(Clone, #copy Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum #name { #(#docs #listed,)* #unlisted }
    }
}

fn union(rust: &RustNames<'_>, id: DefinitionId, union: &Union) -> TokenStream {
    let members = union.members.iter().map(|member| {
        let tags: Vec<String> = member
            .tags
            .iter()
            .map(|tag| code(&tag.to_string()))
            .collect();
        let fallback = match &union.tag {
            Some(tag) => format!("When {} is {}.", code(tag), tags.join(" or ")),
            None => "One of the forms that the value may take.".to_owned(),
        };
        let docs = text::docs(
            &member.ty.docs,
            rust.model.description(&member.ty),
            &fallback,
        );
        let (name, ty) = (ident(&member.ident), rust.ty(id, &member.ty));
        quote!(#docs #name(#ty),)
    });
    let name = rust.name(id);
    quote! {
        #[derive(Clone, Debug, PartialEq)]
        pub enum #name { #(#members)* }
    }
}

fn tuple_struct(rust: &RustNames<'_>, id: DefinitionId, items: &[Type]) -> TokenStream {
    let (name, items) = (rust.name(id), items.iter().map(|item| rust.ty(id, item)));
    quote! {
        #[derive(Clone, Debug, PartialEq)]
        pub struct #name(#(pub #items),*);
    }
}

fn newtype(rust: &RustNames<'_>, id: DefinitionId) -> TokenStream {
    let ty = &rust.model[id].ty;
    let more = match ty.kind {
        _ if ty.rust.is_some() => quote!(),
        Kind::Boolean | Kind::Integer => quote!(Copy, Eq, PartialOrd, Ord, Hash),
        Kind::Number => quote!(Copy, PartialOrd),
        Kind::String => quote!(Eq, PartialOrd, Ord, Hash),
        _ => quote!(),
    };
    let (name, inner) = (rust.name(id), rust.non_null(Some(id), ty));
    quote! {
        #[derive(Clone, Debug, PartialEq, #more)]
        pub struct #name(pub #inner);
    }
}
