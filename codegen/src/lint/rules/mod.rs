//! The rules, one to a file.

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
mod hidden_text;
mod missing_description;
mod missing_example;
mod missing_unit;
mod optional_in_prose;
mod root_combinator;
mod tool_name_case;
mod unknown_format;
mod unused_type;

/// Every rule, in the order of the manual.
pub static RULES: &[&super::Rule] = &[
    &missing_description::RULE,
    &missing_example::RULE,
    &missing_unit::RULE,
    &enum_in_prose::RULE,
    &optional_in_prose::RULE,
    &default_in_prose::RULE,
    &tool_name_case::RULE,
    &hidden_text::RULE,
    &unused_type::RULE,
    &contradictory_annotations::RULE,
    &context_budget::RULE,
    &unknown_format::RULE,
    &root_combinator::RULE,
    &client_name::RULE,
    &client_key::RULE,
    &client_size::RULE,
    &client_count::RULE,
    &client_schema::RULE,
    &client_keyword::RULE,
];
