//! The bound tools, beside a handler that makes the same request as `list_tickets`.

use toolspec::{Context, ToolError, serde_json};

use self::tools::{Query, Tickets};

mod tools {
    toolspec::include_tools!();
}

struct ByHand {
    client: reqwest::Client,
    api: reqwest::Url,
}

impl tools::BoundTools for ByHand {
    async fn list_tickets_by_hand(&self, args: Query, _: Context) -> Result<Tickets, ToolError> {
        let mut url = self.api.clone();
        let segments = url.path_segments_mut();
        (segments.expect("API_URL has a host")).extend(["projects", &args.project, "tickets"]);
        url.query_pairs_mut().append_pair("state", &args.state);
        let response = self.client.get(url).send().await?.error_for_status()?;
        Ok(serde_json::from_slice(&response.bytes().await?)?)
    }
}

fn main() -> Result<std::process::ExitCode, Box<dyn std::error::Error>> {
    #[allow(deprecated, reason = "the bound tools use ring too")]
    let provider = rustls::crypto::ring::default_provider();
    provider.install_default().expect("none is installed yet");
    let by_hand = ByHand {
        client: reqwest::Client::new(),
        api: tools::Env::load()?.api_url.parse()?,
    };
    Ok(tools::server(by_hand).run())
}
