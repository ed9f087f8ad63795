//! The `resources/` methods.

use rmcp::ErrorData;
use rmcp::model::ErrorCode;
use serde_json::{Value, json};
use toolspec_core::uri_template::MAX_URI_BYTES;

use super::params::{Params, Resumption};
use super::responder::Responder;
use crate::server::elicit::Round;
use crate::server::error::ToolError;
use crate::server::resources::resource::{Resource, listing};
use crate::server::revision::Revision;
use crate::server::subscriptions::{MAX_SUBSCRIPTIONS, Subscriptions};

pub enum Request {
    List { templates: bool },
    Read { uri: String, resumption: Resumption },
    Subscribe { uri: String },
    Unsubscribe { uri: String },
}

impl Request {
    pub fn uri(&self) -> Option<&str> {
        match self {
            Self::List { .. } => None,
            Self::Read { uri, .. } | Self::Subscribe { uri } | Self::Unsubscribe { uri } => {
                Some(uri)
            }
        }
    }

    pub fn list(mut params: Params, templates: bool) -> Result<Self, String> {
        params.first_page().map(|()| Self::List { templates })
    }

    pub fn read(mut params: Params) -> Result<Self, String> {
        Ok(Self::Read {
            uri: params.text("uri")?,
            resumption: params.resumption()?,
        })
    }

    pub fn subscribe(mut params: Params) -> Result<Self, String> {
        params.text("uri").map(|uri| Self::Subscribe { uri })
    }

    pub fn unsubscribe(mut params: Params) -> Result<Self, String> {
        params.text("uri").map(|uri| Self::Unsubscribe { uri })
    }

    /// `subscriptions` are the session's, if the transport keeps one.
    pub async fn answer(
        self,
        mut responder: Responder<'_>,
        subscriptions: Option<&Subscriptions>,
    ) -> Result<String, ErrorData> {
        let server = responder.server;
        let subscriptions = subscriptions.ok_or_else(|| {
            let message = "before revision 2026-07-28 a subscription needs a session, \
                which this server keeps only with --sessions";
            ErrorData::invalid_request(message, None)
        });
        match self {
            Self::List { templates } => {
                let listed = (server.resources().iter()).filter(|it| it.is_template() == templates);
                Ok(responder.listing(listing(templates), listed.map(Resource::definition)))
            }
            Self::Read { uri, resumption } => {
                responder.resume(Round {
                    tool: &format!("resources/read {uri}"),
                    arguments: "{}",
                    state: resumption.state.as_deref(),
                    responses: resumption.responses,
                })?;
                match responder.run(|cx| server.contents(&uri, cx)).await {
                    Ok(contents) => Ok(responder.uncached(json!({ "contents": contents }))),
                    Err(error) => failure(&responder, &uri, &error),
                }
            }
            Self::Subscribe { uri } => {
                let subscriptions = subscriptions?;
                match responder
                    .run(|cx| server.admit_subscription(&uri, cx))
                    .await
                {
                    Ok(()) if subscriptions.insert(&uri) => Ok(responder.complete(json!({}))),
                    Ok(()) => Err(too_many_subscriptions()),
                    Err(error) => failure(&responder, &uri, &error),
                }
            }
            Self::Unsubscribe { uri } => {
                subscriptions?.remove(&uri);
                Ok(responder.complete(json!({})))
            }
        }
    }
}

pub fn too_many_subscriptions() -> ErrorData {
    let message = format!("a client may subscribe to at most {MAX_SUBSCRIPTIONS} resources");
    ErrorData::invalid_params(message, None)
}

fn failure(responder: &Responder<'_>, uri: &str, error: &ToolError) -> Result<String, ErrorData> {
    let code = match error.code() {
        "not_found" if responder.revision >= Revision::Jul2026 => ErrorCode::INVALID_PARAMS,
        "not_found" => ErrorCode::RESOURCE_NOT_FOUND,
        _ => ErrorCode::INTERNAL_ERROR,
    };
    responder.failure(code, error).map_err(|mut error| {
        if let Some(Value::Object(data)) = &mut error.data
            && uri.len() <= MAX_URI_BYTES
        {
            data.insert("uri".into(), uri.into());
        }
        error
    })
}
