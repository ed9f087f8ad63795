//! The examples of `docs/handlers.md`, `embedding.md` and `monitoring.md`, which `build.rs` gathers.

#![expect(dead_code, reason = "some examples are only compiled")]

mod tools {
    toolspec::include_tools!("guide");
}

include!(concat!(env!("OUT_DIR"), "/guide.rs"));
