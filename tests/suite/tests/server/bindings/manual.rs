//! The handler that the manual's page on bindings shows.

use serde_json::json;

use super::upstream::Upstream;

mod tools {
    toolspec::include_tools!("bindings_page");
}

include!(concat!(env!("OUT_DIR"), "/bindings_page.rs"));

#[tokio::test]
async fn the_handler_adds_up_what_a_private_tool_fetches() {
    let upstream = Upstream::start();
    upstream.answers(200, &[], r#"{"copies": 2}"#);
    let server = server().unwrap().env("LIBRARY_URL", &upstream.url());
    let reply = server.call("count_copies", json!({ "isbns": ["a", "b"] }));
    let counted: tools::CountCopiesOutput = reply.await.unwrap().output().unwrap();
    assert_eq!((&*counted.branch, counted.copies), ("central", 4));
}

#[test]
fn env_shows_no_secret() {
    let env = tools::Env {
        library_token: Some("a-token".to_owned()),
        ..tools::Env::load().unwrap()
    };
    let shown = format!("{env:?}");
    assert!(shown.starts_with(r#"Env { branch: "central""#), "{shown}");
    assert!(shown.ends_with(r#"library_token: "***" }"#), "{shown}");
}
