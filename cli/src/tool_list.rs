//! A JSON file of tool definitions, which `import`, `init` and `diff` take in place of specs.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Result, anyhow, bail};

use crate::Usage;

const MAX_FILE_MIB: u64 = 256;

/// Whether the path names a `.json` file.
pub fn is_tool_list(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("json") && !path.is_dir()
}

/// The text of a file to import. `-` is standard input.
pub fn read(path: &Path) -> Result<String> {
    let (limit, mut bytes) = ((MAX_FILE_MIB << 20) + 1, Vec::new());
    let size = match path.as_os_str() == "-" {
        true => io::stdin().take(limit).read_to_end(&mut bytes),
        false => File::open(path).and_then(|it| it.take(limit).read_to_end(&mut bytes)),
    };
    let failure = |cause: &dyn Display| format!("cannot read {}: {cause}", path.display());
    match size {
        Err(error) if error.kind() == io::ErrorKind::NotFound => bail!(Usage(failure(&error))),
        Err(error) => bail!(failure(&error)),
        Ok(size) if size as u64 == limit => {
            bail!(failure(&format!(
                "it passes the limit of {MAX_FILE_MIB} MiB"
            )))
        }
        Ok(_) => String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = valid.split(|it| *it == b'\n').count();
            anyhow!(failure(&format!("line {line} is not valid UTF-8")))
        }),
    }
}
