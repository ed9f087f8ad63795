//! What a client is told outside any call.

use std::sync::Arc;

use futures_util::{Stream, StreamExt, stream};
use serde_json::{Value, json};

use super::encode::Outgoing;
use crate::server::current::Current;
use crate::server::subscriptions::Subscriptions;

/// What has changed.
pub enum Change {
    Tools,
    Prompts,
    Resources,
    Resource { uri: String },
}

impl Change {
    /// The notification's method and parameters.
    pub fn into_parts(self) -> (&'static str, Value) {
        match self {
            Self::Tools => ("notifications/tools/list_changed", json!({})),
            Self::Prompts => ("notifications/prompts/list_changed", json!({})),
            Self::Resources => ("notifications/resources/list_changed", json!({})),
            Self::Resource { uri } => ("notifications/resources/updated", json!({ "uri": uri })),
        }
    }

    /// The notification for a client with a handshake.
    pub fn into_notification(self) -> Outgoing {
        let (method, params) = self.into_parts();
        Outgoing::notification(method, params)
    }
}

/// The listings that each reload from now on may have changed.
pub fn of_reloads(server: &Current) -> impl Stream<Item = Change> + Send + Sync + use<> {
    let reloads = stream::unfold(server.reloads(), |mut reloads| async move {
        Some((reloads.next().await, reloads))
    });
    reloads.flat_map(|changed| {
        let changes = [
            changed.tools.then_some(Change::Tools),
            changed.prompts.then_some(Change::Prompts),
            changed.resources.then_some(Change::Resources),
        ];
        stream::iter(changes.into_iter().flatten())
    })
}

/// Those of [`of_reloads`], and each change to a resource that is among the `subscriptions`.
pub fn all(
    server: &Current,
    subscriptions: Arc<Subscriptions>,
) -> impl Stream<Item = Change> + Send + Sync + use<> {
    let of_resources = stream::unfold(subscriptions, |subscriptions| async move {
        let uri = subscriptions.next_change().await;
        Some((Change::Resource { uri }, subscriptions))
    });
    stream::select(of_reloads(server), of_resources)
}
