//! Old names, where HTTP looks into a call before the tool does.

use serde_json::json;
use toolspec_suite::{cases, cli};

use crate::client::{MODERN, Running, call};

#[test]
fn a_header_is_held_to_its_field_under_an_old_name() {
    let mut serve = cli();
    serve.args(["serve", "--mock", "--http", "0"]);
    let server = Running::start(serve.arg(cases("outdated/specs")));

    let old = call(MODERN, "forward", json!({ "zone": "eu" }));
    let agreeing = old.clone().header("mcp-param-region", "eu");
    assert_eq!(server.send(&agreeing).text(), "A mock result of route.");
    for request in [old.clone().header("mcp-param-region", "us"), old] {
        assert_eq!(server.send(&request).status, 400);
    }
}
