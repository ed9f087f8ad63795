//! Bindings to HTTP APIs.

mod body;
mod client;
mod headers;
mod parameters;
mod path;
mod request;
mod response;
mod service;
mod token;

pub use self::client::Client;
pub use self::request::Request;
pub use self::service::Service;
