//! What generated code names. It is no part of the public API, but code that any earlier release
//! generated must keep compiling, so nothing is ever removed from it.

pub use toolspec_core::Side;
pub use toolspec_core::read::{
    Listed, Read, Reader, Reject, StaticShape, read_converted, read_value,
};

#[cfg(feature = "bindings")]
pub use crate::server::binding::Services;
#[cfg(feature = "server")]
pub use crate::server::builder::{ServerBuilder, ServerSpec, ToolSpec};
#[cfg(feature = "server")]
pub use crate::server::env::{EnvValues, Variable, load_env};
#[cfg(feature = "server")]
pub use crate::server::error::with_declared_data;
#[cfg(feature = "loaded")]
pub use crate::server::names::intern;
#[cfg(feature = "server")]
pub use crate::server::nested::{call_for_content, call_typed};
pub use crate::spec_type::{converted_default, default, deserialize, from_spelling, project};
pub use crate::wire::fields;

/// All that a generated `shapes.rs` names.
pub mod shape {
    pub use toolspec_core::Format;
    pub use toolspec_core::Number::{Float, Int};
    #[cfg(feature = "patterns")]
    pub use toolspec_core::Pattern;
    #[cfg(feature = "schema")]
    pub use toolspec_core::SchemaRule;
    pub use toolspec_core::shape::Literal::{self, Json, Text};
    pub use toolspec_core::shape::Rule::*;
    pub use toolspec_core::shape::{Choice, Extra, Field, Member, Shape, converts};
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
    needs!(
        "http-bindings",
        __needs_http_bindings as http_bindings,
        "http:"
    );
    needs!(
        "command-bindings",
        __needs_command_bindings as command_bindings,
        "command:"
    );
}

/// Where this crate was compiled from, so that `toolspec init` can depend on the same.
pub const SOURCE: &str = env!("CARGO_MANIFEST_DIR");
