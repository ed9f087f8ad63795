//! What generated code and the compiler call. No part of the public API.

pub use crate::check::suggest::nearest;
pub use crate::check::{check, completed, verdict};
pub use crate::json::MAX_DEPTH;
pub use crate::json::path::{Step, json_path};
pub use crate::keywords::format::Format;
#[cfg(feature = "patterns")]
pub use crate::keywords::pattern::{Pattern, StepLimit};
#[cfg(feature = "schema")]
pub use crate::keywords::schema::SchemaRule;
pub use crate::read::{
    Listed, Read, Reader, Reject, Shape as StaticShape, fields, read_converted, read_value,
};
pub use crate::repair::{Repair, repair};
pub use crate::rule::Verdict;
#[cfg(feature = "server")]
pub use crate::server::{ServerBuilder, ServerSpec, ToolSpec};
pub use crate::shape::{Shape, Side};
pub use crate::spec_type::{deserialize, project};

/// Tool definitions as each client wants them.
pub mod dialect {
    pub use crate::dialect::*;
}

/// All that a generated `shapes.rs` names.
pub mod shape {
    pub use crate::keywords::format::Format;
    #[cfg(feature = "patterns")]
    pub use crate::keywords::pattern::Pattern;
    #[cfg(feature = "schema")]
    pub use crate::keywords::schema::SchemaRule;
    pub use crate::rule::converts;
    pub use crate::shape::Literal::{Json, Text};
    pub use crate::shape::*;
}

/// The macros that a generated `wire.rs` calls.
pub mod wire {
    pub use crate::{
        __listed as listed, __members as members, __newtype as newtype, __object as object,
        __spec_type as spec_type, __tuple as tuple,
    };
}
