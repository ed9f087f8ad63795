//! Responses that are streams of server-sent events.

use std::time::Duration;

use futures_util::{Stream, StreamExt, stream};
use http::header::{CACHE_CONTROL, CONTENT_TYPE};
use http::{HeaderName, HeaderValue};
use http_body_util::{BodyExt, StreamBody};
use hyper::body::{Bytes, Frame};
use tokio::time::timeout;

use super::headers::EVENT_STREAM;
use super::response::Response;
use crate::server::protocol::encode::Outgoing;
use crate::server::protocol::serving::Serving;

/// A comment goes down a stream that has been quiet this long, so that proxies keep it open.
const KEEP_ALIVE: Duration = Duration::from_secs(15);

/// A message as an event. Compact JSON has no line break to escape.
pub fn event(message: &Outgoing, id: Option<&str>) -> Bytes {
    let id = id.map(|id| format!("id: {id}\n")).unwrap_or_default();
    let parts: [&[u8]; 4] = [id.as_bytes(), b"data: ", &message.json, b"\n\n"];
    parts.concat().into()
}

pub fn response(events: impl Stream<Item = Bytes> + Send + Sync + 'static) -> Response {
    let frames = stream::unfold(Box::pin(events), |mut events| async move {
        let event = timeout(KEEP_ALIVE, events.next()).await;
        let event = event.unwrap_or(Some(Bytes::from_static(b":\n\n")))?;
        Some((Ok(Frame::data(event)), events))
    });
    let mut response = Response::new(BodyExt::boxed(StreamBody::new(frames)));
    for (name, value) in [
        (CONTENT_TYPE, EVENT_STREAM),
        (CACHE_CONTROL, "no-cache"),
        // nginx would otherwise hold the events back.
        (HeaderName::from_static("x-accel-buffering"), "no"),
    ] {
        let value = HeaderValue::from_static(value);
        response.headers_mut().insert(name, value);
    }
    response
}

/// An event for each of the `notifications`, until the server begins to stop.
pub fn until_stopping<S: Stream<Item = Outgoing> + Send + Sync>(
    notifications: S,
    serving: &Serving,
) -> impl Stream<Item = Bytes> + Send + Sync + use<S> {
    let events = notifications.map(|it| event(&it, None));
    events.take_until(serving.stopping.clone().cancelled_owned())
}
