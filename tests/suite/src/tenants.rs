//! The fixture with a hook that reads the HTTP request.

use toolspec::{Call, Server};

use crate::fixture;

/// What a test's middleware adds to a request.
#[derive(Clone)]
pub struct Region(pub String);

/// Each result ends with the request's `X-Tenant` and its [`Region`].
pub fn server() -> Server {
    fixture::server().hook(|call: Call| {
        let cx = call.context();
        let tenant = cx.header("X-Tenant").unwrap_or("none");
        let region = cx.extension::<Region>().map_or("none", |it| &it.0);
        cx.attach(format!("tenant {tenant}, region {region}"));
        call.run()
    })
}
