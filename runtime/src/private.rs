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
pub use crate::spec_type::{converted_default, default, deserialize, from_spelling, project};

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
        __spec_type as spec_type, __spelt as spelt, __text as text, __tuple as tuple,
    };
}

/// For each feature that specs can need, a macro that fails with advice while it is off.
pub mod needs {
    macro_rules! needs {
        ($feature:literal, $exported:ident as $name:ident, $keyword:literal) => {
            #[doc(hidden)]
            #[cfg(feature = $feature)]
            #[macro_export]
            macro_rules! $exported {
                () => {};
            }

            #[doc(hidden)]
            #[cfg(not(feature = $feature))]
            #[macro_export]
            macro_rules! $exported {
                () => {
                    compile_error!(concat!(
                        "the specs use `",
                        $keyword,
                        "`: in Cargo.toml, add \"",
                        $feature,
                        "\" to the features of toolspec"
                    ));
                };
            }

            pub use $exported as $name;
        };
    }

    needs!("formats", __needs_formats as formats, "format:");
    needs!("patterns", __needs_patterns as patterns, "pattern:");
    needs!("schema", __needs_schema as schema, "schema:");
}

/// Where this crate was compiled from, so that `toolspec init` can depend on the same.
pub const SOURCE: &str = env!("CARGO_MANIFEST_DIR");
