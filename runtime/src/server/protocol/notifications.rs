//! What a client with a handshake is told outside any request.

use std::sync::Arc;

use futures_util::{Stream, StreamExt, stream};
use serde_json::json;

use super::encode::Outgoing;
use crate::server::current::Current;
use crate::server::subscriptions::Subscriptions;

/// For each reload, a notification for each listing that may have changed.
pub fn of_reloads(server: &Current) -> impl Stream<Item = Outgoing> + Send + Sync + use<> {
    let reloads = stream::unfold(server.reloads(), |mut reloads| async move {
        Some((reloads.next().await, reloads))
    });
    reloads.flat_map(|changed| {
        let methods = [
            Some("notifications/tools/list_changed"),
            (changed.prompts).then_some("notifications/prompts/list_changed"),
            (changed.resources).then_some("notifications/resources/list_changed"),
        ];
        stream::iter(methods.into_iter().flatten()).map(|it| Outgoing::notification(it, json!({})))
    })
}

/// A notification for each change to a resource that is among the `subscriptions`.
pub fn of_resources(
    subscriptions: Arc<Subscriptions>,
) -> impl Stream<Item = Outgoing> + Send + Sync {
    stream::unfold(subscriptions, |subscriptions| async move {
        let params = json!({ "uri": subscriptions.next_change().await });
        let updated = Outgoing::notification("notifications/resources/updated", params);
        Some((updated, subscriptions))
    })
}
