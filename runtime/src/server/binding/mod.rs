//! Runs bindings, for compiled servers and `toolspec serve` alike.
//!
//! ```text
//! arguments → request or command line → answer → error, or content, or result → trim → mask → check
//! ```

mod answer;
#[cfg(feature = "command-bindings")]
mod command;
mod failure;
#[cfg(feature = "http-bindings")]
mod http;
mod media;
mod output;
mod refuse;
mod select;

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Map, Value};
use toolspec_core::Shape;
use toolspec_core::binding::{Binding, Keep, Service, Upstream};
use toolspec_core::template::Scope;

use self::answer::Answer;
use self::select::Json;
use super::env::{EnvError, EnvValues};
use super::error::ToolError;
use super::reply::Output;
use super::secret;
use super::telemetry::operation::Operation;
use super::telemetry::upstream::UpstreamRecord;

/// The services of one set of specs.
#[derive(Default)]
pub struct Services(#[cfg(feature = "http-bindings")] Vec<Arc<http::Service>>);

impl Services {
    /// The compiler's model has them.
    #[cfg_attr(not(feature = "http-bindings"), allow(unused_variables))]
    pub fn new(services: Vec<Service>) -> Self {
        Self(
            #[cfg(feature = "http-bindings")]
            services.into_iter().map(http::Service::new).collect(),
        )
    }
}

/// What a server's bindings share.
#[derive(Clone, Default)]
pub(super) struct Upstreams {
    pub dir: PathBuf,
    #[cfg(feature = "http-bindings")]
    client: Arc<http::Client>,
}

/// One call of a bound tool.
pub(super) struct Call<'a> {
    /// They are checked, and have their defaults.
    pub arguments: &'a Map<String, Value>,
    #[cfg_attr(not(feature = "http-bindings"), allow(dead_code))]
    pub has_output: bool,
    pub env: &'a EnvValues,
    pub upstreams: &'a Upstreams,
}

/// A binding, with the service that it names.
pub(super) struct Bound {
    binding: Binding,
    #[cfg(feature = "http-bindings")]
    service: Option<Arc<http::Service>>,
}

/// A request or a command line that is yet to be sent.
enum Prepared<'a> {
    #[cfg(feature = "http-bindings")]
    Http(Box<http::Request<'a>>),
    #[cfg(feature = "command-bindings")]
    Command(command::CommandLine<'a>),
}

impl Prepared<'_> {
    /// Begins its record, and has it pass the trace on.
    fn record(&mut self, operation: &Arc<Operation>) -> UpstreamRecord {
        match self {
            #[cfg(feature = "http-bindings")]
            Self::Http(request) => request.record(operation),
            #[cfg(feature = "command-bindings")]
            Self::Command(line) => line.record(operation),
        }
    }

    #[cfg_attr(not(feature = "http-bindings"), allow(unused_variables))]
    async fn send(self, upstreams: &Upstreams) -> Result<Box<dyn Answer>, ToolError> {
        Ok(match self {
            #[cfg(feature = "http-bindings")]
            Self::Http(request) => Box::new(request.send(&upstreams.client).await?),
            #[cfg(feature = "command-bindings")]
            Self::Command(line) => Box::new(line.run().await?),
        })
    }
}

impl Bound {
    #[cfg_attr(not(feature = "http-bindings"), allow(unused_variables))]
    pub fn new(binding: Binding, services: &Services) -> Self {
        Self {
            #[cfg(feature = "http-bindings")]
            service: match &binding.upstream {
                Upstream::Http(http) => services.0.iter().find(|it| it.name() == http.service),
                Upstream::Command(_) => None,
            }
            .cloned(),
            binding,
        }
    }

    pub fn keeps_end(&self) -> bool {
        self.binding.response.keep == Keep::End
    }

    /// Fails when a variable makes the URL or a header of its service unusable. A service whose URL is
    /// optional may have none, and then only its calls fail.
    #[cfg_attr(not(feature = "http-bindings"), allow(unused_variables))]
    pub fn check_service(&self, env: &EnvValues) -> Result<(), EnvError> {
        #[cfg(feature = "http-bindings")]
        if let Some(service) = self.service.as_ref().filter(|it| it.has_url(env)) {
            service.resolve(env)?;
        }
        Ok(())
    }

    /// `error`, for a call that may have reached the upstream.
    pub fn after_sending(&self, error: ToolError) -> ToolError {
        answer::after_sending(error, self.binding.idempotent)
    }

    /// What [`send`](Self::send) would send, with every secret masked.
    pub fn describe(&self, call: &Call<'_>) -> Result<String, ToolError> {
        let text = match self.prepare(call)? {
            #[cfg(feature = "http-bindings")]
            Prepared::Http(request) => request.describe(),
            #[cfg(feature = "command-bindings")]
            Prepared::Command(line) => line.describe(call.env),
        };
        Ok(secret::without_any(call.env.secrets(), &text))
    }

    /// The upstream's answer, unless it is one of failure by its status.
    pub async fn send(
        &self,
        call: &Call<'_>,
        operation: Option<&Arc<Operation>>,
    ) -> Result<Box<dyn Answer>, ToolError> {
        let mut prepared = self.prepare(call)?;
        let record = operation.map(|operation| prepared.record(operation));
        let answer = prepared.send(call.upstreams).await;
        match (record, &answer) {
            (Some(record), Ok(answer)) => {
                record.answered(answer.status(), answer.error().is_some())
            }
            (Some(record), Err(error)) => record.unanswered(error),
            (None, _) => {}
        }
        let answer = answer?;
        failure::by_status(&self.binding.response, call.arguments, &*answer)?;
        Ok(answer)
    }

    /// The result of a tool that has no `output`.
    pub fn content(
        &self,
        call: &Call<'_>,
        answer: &dyn Answer,
        is_resource: bool,
    ) -> Result<Output, ToolError> {
        let response = &self.binding.response;
        if response.failure.is_some()
            && let Ok(json) = Json::checked(&answer.text())
        {
            failure::by_content(response, call.arguments, answer, &json)?;
        }
        Ok(match is_resource {
            true => answer.resource().into(),
            false => answer.content().into(),
        })
    }

    /// The result of a tool whose `output` has this shape.
    pub fn output(
        &self,
        call: &Call<'_>,
        answer: &dyn Answer,
        shape: &Shape<'_>,
    ) -> Result<Output, ToolError> {
        output::read(&self.binding.response, &self.scope(call), answer, shape).map(Output::checked)
    }

    fn prepare<'a>(&'a self, call: &Call<'a>) -> Result<Prepared<'a>, ToolError> {
        call.env.check().map_err(refuse::misconfigured)?;
        let scope = self.scope(call);
        match &self.binding.upstream {
            #[cfg(feature = "http-bindings")]
            Upstream::Http(http) => {
                let service = self.service.as_deref();
                let service = service.expect("the compiler refuses an unknown service");
                let service = service.resolve(call.env).map_err(refuse::misconfigured)?;
                let mut request = http::Request::new(http, service, &scope)?;
                request.is_idempotent = self.binding.idempotent;
                if call.has_output
                    && self.binding.response.parse == toolspec_core::binding::Parse::Json
                {
                    request.accept_json();
                }
                Ok(Prepared::Http(request.into()))
            }
            #[cfg(feature = "command-bindings")]
            Upstream::Command(command) => {
                command::CommandLine::new(command, &scope, &call.upstreams.dir)
                    .map(Prepared::Command)
            }
            #[cfg(not(all(feature = "command-bindings", feature = "http-bindings")))]
            _ => unreachable!("generated code does not compile without its features"),
        }
    }

    fn scope<'a>(&'a self, call: &Call<'a>) -> Scope<'a> {
        Scope {
            arguments: call.arguments,
            named: &self.binding.named,
            env: call.env.values(),
        }
    }
}
