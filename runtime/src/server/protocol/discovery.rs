//! What the server says of itself, to `initialize` and to `server/discover`. Each gives the JSON of
//! its result.

use rmcp::ErrorData;
use rmcp::model::{DiscoverResult, RequestMetaObject, ServerConfig};
use serde_json::json;

use super::lifecycle::require_whole_meta;
use super::serving::Serving;
use crate::server::revision::Revision;

/// `can_subscribe` says whether the client could be told that a resource has changed.
pub fn initialize(serving: &Serving, revision: Revision, can_subscribe: bool) -> String {
    let mut result = config(serving, can_subscribe);
    result.protocol_version = revision.version().clone();
    if revision < Revision::Jun2025 {
        result.server_info.title = None;
    }
    json!(result).to_string()
}

pub fn discover(serving: &Serving, meta: &RequestMetaObject) -> Result<String, ErrorData> {
    // Only 2026-07-28 defines the method, so a handshake does not stand in for its `_meta`.
    require_whole_meta(meta)?;
    let versions = Revision::versions().to_vec();
    let result = DiscoverResult::from_server_info(versions, config(serving, true));
    Ok(json!(result).to_string())
}

fn config(serving: &Serving, can_subscribe: bool) -> ServerConfig {
    let server = serving.server.get();
    let info = &server.0.info;
    let mut config = ServerConfig::new(serving.capabilities(can_subscribe))
        .with_server_info(info.implementation());
    config.instructions.clone_from(&info.instructions);
    config
}
