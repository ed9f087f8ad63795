//! `toolspec import` on OpenAPI documents: the specs that it writes, and the requests that they make.

mod bad_input;
mod bodies;
mod crates;
mod files;
mod names;
mod outputs;
mod parameters;
mod real_documents;
mod schemas;
mod security;
mod setup;
