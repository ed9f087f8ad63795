//! Calls that take their time. Held calls end only on `release`, so nothing here is timed.

use serde_json::json;

use crate::client::{Client, HANDSHAKE, STATELESS, code, text};

#[test]
fn handlers_that_wait_or_block_hold_up_no_other() {
    const EACH: usize = 40;
    let mut client = Client::start(&[]);
    for by in ["awaiting", "blocking", "blocking_later"] {
        for _ in 0..EACH {
            client.begin_call("hold", json!({ "by": by }));
        }
    }
    client.events(3 * EACH);
    client.assert_works();
    assert_eq!(client.request("ping", json!({}))["result"], json!({}));
    let release = client.begin_call("release", json!({}));
    let (mut rest, _) = client.finish();
    rest.retain(|response| response["id"] != release);
    assert_eq!(
        rest.iter().map(text).collect::<Vec<_>>(),
        ["released"; 3 * EACH]
    );
}

#[test]
fn a_spawned_task_that_blocks_holds_up_no_call_or_timeout() {
    let mut client = Client::start(&[]);
    client.begin_call("hold", json!({ "by": "spawning" }));
    assert_eq!(client.events(2), "held, spawned");
    client.assert_works();
    let overrun = client.call("overrun", json!({ "blocking": false }));
    assert_eq!(code(&overrun), "timeout");
    client.begin_call("release", json!({}));
    assert_eq!(client.finish().0.len(), 2);
}

#[test]
fn a_handler_that_overruns_is_answered_for_even_while_it_blocks() {
    let mut client = Client::start(&[]);
    for blocking in [true, false] {
        let response = client.call("overrun", json!({ "blocking": blocking }));
        assert_eq!(text(&response), "The call timed out after 50ms.");
        assert_eq!(
            response["result"]["_meta"]["toolspec/error"],
            json!({ "code": "timeout", "retryable": true })
        );
        client.assert_works();
    }
    client.call("release", json!({}));
    assert!(client.finish().0.is_empty());
}

#[test]
fn a_cancelled_call_stops_and_is_never_answered() {
    for revision in [HANDSHAKE, STATELESS] {
        for (by, event) in [("awaiting", "dropped"), ("watching", "saw cancellation")] {
            let mut client = Client::speaking(revision, json!({}), &[]);
            let held = client.begin_call("hold", json!({ "by": by }));
            client.events(1);
            client.notify("notifications/cancelled", json!({ "requestId": held }));
            assert_eq!(client.events(2), format!("held, {event}"));
            assert!(client.finish().0.is_empty());
        }
    }
}

#[test]
fn a_handler_that_blocks_can_see_that_it_was_cancelled() {
    let mut client = Client::start(&[]);
    let held = client.begin_call("hold", json!({ "by": "blocking" }));
    client.events(1);
    client.notify("notifications/cancelled", json!({ "requestId": held }));
    client.call("release", json!({}));
    assert_eq!(client.events(2), "held, saw cancellation");
    assert!(client.finish().0.is_empty());
}

#[test]
fn calls_over_the_limit_wait_while_pings_and_cancellations_get_through() {
    let mut client = Client::start(&["--max-calls", "1"]);
    let held = client.begin_call("hold", json!({ "by": "awaiting" }));
    assert_eq!(client.request("ping", json!({}))["result"], json!({}));
    let waiting = client.begin_call("events", json!({ "count": 0 }));
    assert_eq!(
        code(&client.call("overrun", json!({ "blocking": false }))),
        "timeout"
    );
    client.notify("notifications/cancelled", json!({ "requestId": held }));
    assert_eq!(text(&client.answer(waiting)), "held, dropped");
}
