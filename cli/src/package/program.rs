//! The program that a bundle starts.

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::Usage;

pub struct Program {
    pub bytes: Vec<u8>,
    /// Its path in the bundle.
    pub entry_point: String,
    /// The system that it runs on, by Node's name for it. A script has none.
    pub platform: Option<&'static str>,
    is_compiled_server: bool,
}

impl Program {
    /// The compiled `server`, or else the running `toolspec`.
    pub fn new(server: Option<&Path>, name: &str) -> Result<Self> {
        let (bytes, name) = match server {
            Some(path) => {
                let unreadable = |error| Usage(format!("cannot read {}: {error}", path.display()));
                (fs::read(path).map_err(unreadable)?, name)
            }
            None => {
                let own = env::current_exe().and_then(fs::read);
                (own.context("cannot read this program")?, "toolspec")
            }
        };
        // The file says where it runs, since a server may have been compiled for another system.
        let (platform, suffix) = match bytes[..] {
            [0x7f, b'E', b'L', b'F', ..] => (Some("linux"), ""),
            [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => (Some("darwin"), ""),
            [b'M', b'Z', ..] => (Some("win32"), ".exe"),
            _ => (None, ""),
        };
        Ok(Self {
            bytes,
            entry_point: format!("server/{name}{suffix}"),
            platform,
            is_compiled_server: server.is_some(),
        })
    }

    /// What makes it serve over stdio, with bound programs running in the bundle's folder.
    pub fn arguments(&self, has_scripts: bool) -> &'static [&'static str] {
        match (self.is_compiled_server, has_scripts) {
            (false, _) => &["serve", "${__dirname}/specs"],
            (true, true) => &["serve", "--dir", "${__dirname}"],
            (true, false) => &[],
        }
    }
}
