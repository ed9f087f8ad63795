//! `subscriptions/listen`, which from 2026-07-28 carries every notification that belongs to no call.

use std::future::ready;

use futures_util::StreamExt;
use rmcp::ErrorData;
use rmcp::model::{RequestId, SubscriptionFilter};
use serde_json::{Value, json};

use super::encode::Outgoing;
use super::notifications::{self, Change};
use super::outbox::Outbox;
use super::params::Params;
use super::resources::too_many_subscriptions;
use super::responder::Responder;
use super::serving::Serving;
use crate::server::context::Context;
use crate::server::subscriptions::MAX_SUBSCRIPTIONS;

pub struct Request(SubscriptionFilter);

impl Request {
    pub fn new(mut params: Params) -> Result<Self, String> {
        let filter = Value::Object(params.object("notifications")?);
        let filter = serde_path_to_error::deserialize(filter);
        filter.map(Self).map_err(|error| error.to_string())
    }

    /// The resources that it asks to hear of.
    pub fn uris(&self) -> &[String] {
        self.0.resource_subscriptions.as_deref().unwrap_or_default()
    }

    /// Sends notifications to `outbox` until the request is cancelled or the server is stopping.
    pub async fn answer(
        self,
        id: &RequestId,
        mut responder: Responder<'_>,
        serving: &Serving,
        outbox: &Outbox,
    ) -> Result<String, ErrorData> {
        if self.uris().len() > MAX_SUBSCRIPTIONS {
            return Err(too_many_subscriptions());
        }
        let server = responder.server;
        let mut accepted = self.0.supported_by(&serving.capabilities(true));
        let subscriptions = &server.0.subscribers.add();
        if let Some(wanted) = accepted.resource_subscriptions.take() {
            let subscribing = |cx: Context| async move {
                let mut admitted = Vec::new();
                for uri in wanted {
                    let is_admitted = server.admit_subscription(&uri, cx.child()).await.is_ok();
                    if is_admitted && subscriptions.insert(&uri) {
                        admitted.push(uri);
                    }
                }
                Some(admitted).filter(|it| !it.is_empty())
            };
            accepted.resource_subscriptions = responder.run(subscribing).await;
        }

        // Begun before the acknowledgement, so that no change after that is missed.
        let changes = notifications::all(&serving.server, subscriptions.clone());
        let changes = changes.filter(|change| {
            ready(match change {
                Change::Tools => accepted.tools_list_changed.is_some(),
                Change::Prompts => accepted.prompts_list_changed.is_some(),
                Change::Resources => accepted.resources_list_changed.is_some(),
                Change::Resource { .. } => true,
            })
        });
        let meta = json!({ "io.modelcontextprotocol/subscriptionId": id });
        let notification = |(method, mut params): (_, Value)| {
            params["_meta"] = meta.clone();
            Outgoing::notification(method, params)
        };
        let acknowledged = json!({ "notifications": accepted });
        outbox.push(notification((
            "notifications/subscriptions/acknowledged",
            acknowledged,
        )));
        tokio::select! {
            () = changes.for_each(|it| outbox.send(notification(it.into_parts()))) => {}
            () = responder.cancel.cancelled() => {}
            () = serving.stopping.cancelled() => {}
        }
        Ok(responder.complete(json!({ "_meta": meta })))
    }
}
