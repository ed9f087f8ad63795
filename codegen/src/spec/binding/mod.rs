//! Bindings, and the variables and services that they use.

mod command;
mod http;
mod parameters;
mod response;
mod services;

pub(crate) use self::command::{ArgumentSpec, CommandSpec, GroupSpec};
pub(crate) use self::http::{BodySpec, Encoding, HttpSpec};
pub(crate) use self::parameters::ParameterSpec;
pub(crate) use self::response::{PartForm, PartSpec, ResponseSpec};
pub(crate) use self::services::ServiceSpec;
use super::reader::{Reader, Section};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::source::{Span, Spanned};

/// The key `http` or `command`, and its value.
#[derive(Debug)]
pub(crate) struct BindingSpec {
    /// Where the key was written.
    pub span: Span,
    pub upstream: UpstreamSpec,
    pub response: ResponseSpec,
    /// Whether a mistake may have hidden some of its placeholders.
    pub incomplete: bool,
}

#[derive(Debug)]
pub(crate) enum UpstreamSpec {
    Http(HttpSpec),
    Command(CommandSpec),
}

impl BindingSpec {
    /// The codes under its `errors`, which count among its owner's.
    pub fn error_codes(&self) -> impl Iterator<Item = Spanned<String>> {
        self.response.errors.iter().map(|(_, code)| code.clone())
    }
}

impl Reader<'_> {
    /// The binding of a map that may have the keys `http` and `command`.
    pub(super) fn binding(&mut self, owner: &Section) -> Option<BindingSpec> {
        let reported = self.diagnostics.len();
        let (span, upstream, section) = match (owner.get("http"), owner.get("command")) {
            (None, None) => return None,
            (Some(entry), None) => {
                let (http, section) = self.http(entry)?;
                (entry.span, UpstreamSpec::Http(http), section)
            }
            (None, Some(entry)) => {
                let (command, section) = self.command(entry)?;
                (entry.span, UpstreamSpec::Command(command), section)
            }
            (Some(http), Some(command)) => {
                let message = "`http` and `command` cannot stand together";
                let (first, second) = (http.span.min(command.span), http.span.max(command.span));
                self.report(
                    Diagnostic::error(codes::MISPLACED_KEY, second, message)
                        .related(first, "already bound here")
                        .help(
                            "keep one; for several steps, write a handler that calls bound tools",
                        ),
                );
                return None;
            }
        };
        Some(BindingSpec {
            span,
            upstream,
            response: self.response(&section),
            incomplete: self.diagnostics.len() > reported,
        })
    }
}
