//! Which revision a request is in, and what its client can do.
//!
//! Up to 2025-11-25 a handshake settles both. From 2026-07-28 each request says so in its `_meta`.

use rmcp::ErrorData;
use rmcp::model::{InitializeRequestParams, RequestMetaObject};

use crate::server::client::shows_forms;
use crate::server::revision::Revision;

/// What a handshake, or a request's own `_meta`, has settled.
#[derive(Clone, Copy)]
pub struct Negotiated {
    pub revision: Revision,
    pub shows_forms: bool,
}

impl Negotiated {
    /// For a client whose capabilities are not known.
    pub fn assuming(revision: Revision) -> Self {
        Self {
            revision,
            shows_forms: false,
        }
    }

    /// The client's own revision, or the newest with a handshake if that one is not served or has none.
    pub fn for_handshake(params: &InitializeRequestParams) -> Self {
        let asked = Revision::named(params.protocol_version.as_str());
        let revision = asked.unwrap_or(Revision::NEWEST).min(Revision::Nov2025);
        Self {
            revision,
            shows_forms: shows_forms(revision, &params.capabilities),
        }
    }

    /// What a request's `_meta` says, or else the `handshake` that came before it.
    pub fn for_request(
        meta: &RequestMetaObject,
        handshake: Option<Self>,
    ) -> Result<Self, ErrorData> {
        let declared = meta.protocol_version().map(|version| {
            Revision::named(version.as_str()).ok_or_else(|| {
                ErrorData::unsupported_protocol_version(version, Revision::versions())
            })
        });
        let (revision, handshake) = match (declared.transpose()?, handshake) {
            (Some(Revision::Jul2026), _) => (Revision::Jul2026, None),
            (Some(revision), handshake) => (revision, handshake),
            (None, Some(handshake)) => (handshake.revision, Some(handshake)),
            (None, None) => return Err(incomplete(meta)),
        };
        let shows_forms = match (meta.client_capabilities(), handshake) {
            (Some(capabilities), _) => shows_forms(revision, &capabilities),
            (None, Some(handshake)) => handshake.shows_forms && revision >= Revision::Jun2025,
            (None, None) => return Err(incomplete(meta)),
        };
        Ok(Self {
            revision,
            shows_forms,
        })
    }
}

/// Fails unless `meta` has all that 2026-07-28 requires of a request.
pub fn require_whole_meta(meta: &RequestMetaObject) -> Result<(), ErrorData> {
    match meta.protocol_version().and(meta.client_capabilities()) {
        Some(_) => Ok(()),
        None => Err(incomplete(meta)),
    }
}

fn incomplete(meta: &RequestMetaObject) -> ErrorData {
    let keys = meta.missing_required_keys(Revision::Jul2026.version());
    let keys = keys.join(", ");
    let message = format!("request _meta is missing or has malformed required fields: {keys}");
    ErrorData::invalid_params(message, None)
}
