//! The rules, one to a file.

mod argument_in_code;
mod client_count;
mod client_key;
mod client_keyword;
mod client_name;
mod client_schema;
mod client_size;
mod context_budget;
mod contradictory_annotations;
mod default_in_prose;
mod enum_in_prose;
mod exposed_secret;
mod foreign_pattern;
mod hidden_text;
mod missing_description;
mod missing_example;
mod missing_unit;
mod optional_in_prose;
mod root_combinator;
mod shadowed_resource;
mod tool_name_case;
mod unknown_format;
mod unportable_pattern;
mod unused_argument;
mod unused_error;
mod unused_service;
mod unused_type;
mod unused_variable;

/// Every rule, in the order of the manual.
pub static LINTS: &[&super::Lint] = &[
    &missing_description::LINT,
    &missing_example::LINT,
    &missing_unit::LINT,
    &enum_in_prose::LINT,
    &optional_in_prose::LINT,
    &default_in_prose::LINT,
    &tool_name_case::LINT,
    &hidden_text::LINT,
    &unused_type::LINT,
    &unused_error::LINT,
    &unused_service::LINT,
    &unused_variable::LINT,
    &exposed_secret::LINT,
    &argument_in_code::LINT,
    &unused_argument::LINT,
    &shadowed_resource::LINT,
    &contradictory_annotations::LINT,
    &context_budget::LINT,
    &unknown_format::LINT,
    &foreign_pattern::LINT,
    &unportable_pattern::LINT,
    &root_combinator::LINT,
    &client_name::LINT,
    &client_key::LINT,
    &client_size::LINT,
    &client_count::LINT,
    &client_schema::LINT,
    &client_keyword::LINT,
];
