//! The command line of `toolspec verify`.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use reqwest::Url;
use serde_json::Value;
use toolspec_codegen::load::printable;
use toolspec_codegen::model::{Model, Primitive, Tool};
use toolspec_core::nearest;

use super::connection::Timeouts;
use crate::Usage;
use crate::live::{REVISIONS, http_url, seconds};

const CALL_TIMEOUT: Duration = Duration::from_secs(10);

/// The least time that a server has to start and give its lists.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

/// Test a running server, written in anything, against the specs
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("server").required(true))]
#[command(
    override_usage = "toolspec verify [OPTIONS] [SPECS] --url <URL>\n       toolspec verify [OPTIONS] [SPECS] -- <COMMAND>...",
    after_help = "Examples:
  toolspec verify -- python server.py
  toolspec verify --url https://example.com/mcp --header \"Authorization: Bearer $TOKEN\"

Only tools that both the specs and the server mark read-only are called, and those of --call.

Exit status: 0 fine, 1 findings, 2 wrong usage or the server cannot be reached."
)]
pub struct Args {
    /// A folder of specs, one spec file or a tools.json
    #[arg(default_value = "specs")]
    pub specs: PathBuf,
    /// A server's Streamable HTTP endpoint
    #[arg(long, group = "server", value_parser = http_url)]
    pub url: Option<Url>,
    /// A command that serves MCP over stdio
    #[arg(last = true, group = "server")]
    pub command: Vec<OsString>,
    /// A header for every request to the URL; may be repeated
    #[arg(long, value_name = "NAME: VALUE", conflicts_with = "command")]
    pub header: Vec<String>,
    /// Call these tools too, though they may write
    #[arg(long, value_name = "TOOL,..", value_delimiter = ',')]
    pub call: Vec<String>,
    /// Test only these tools, prompts and resources
    #[arg(long, value_name = "NAME,..", value_delimiter = ',')]
    pub only: Vec<String>,
    /// Make just this call to the tool of --only
    #[arg(long, value_name = "JSON", requires = "only", value_parser = object)]
    pub arguments: Option<Value>,
    /// Also send the values that some language is likely to get wrong
    #[arg(long)]
    pub thorough: bool,
    /// Fail when a tool is called and none of its valid calls succeeds
    #[arg(long)]
    pub require_success: bool,
    /// Speak this revision of MCP, and not the one that the server chooses
    #[arg(long, value_parser = REVISIONS)]
    pub revision: Option<String>,
    /// How long a call may take, 10 by default. A server has at least 30 to start
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// How to print the findings
    #[arg(long, value_enum, default_value = "human")]
    pub format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// Each with its call and a command that repeats it, then a summary
    Human,
    /// An array of {code, tool, message, arguments?, severity, kind?, repeat?}
    Json,
    /// Annotations for GitHub Actions
    Github,
}

impl Args {
    pub fn timeouts(&self) -> Timeouts {
        let call = self.timeout.unwrap_or(CALL_TIMEOUT);
        Timeouts {
            connect: call.max(CONNECT_TIMEOUT),
            call,
        }
    }

    pub fn selects(&self, tool: &Tool) -> bool {
        self.only.is_empty() || self.only.contains(&tool.name)
    }

    /// Refuses a name that the specs do not have, since a misspelt one would pass with nothing tested.
    pub fn check_names(&self, model: &Model) -> Result<(), Usage> {
        let public = || model.callables().filter(|it| !it.private);
        let tools = || public().filter(|it| it.primitive == Primitive::Tool);
        check_known("--call", &self.call, tools(), "tool")?;
        check_known("--only", &self.only, public(), "tool, prompt or resource")?;
        if self.arguments.is_some() && tools().filter(|it| self.selects(it)).count() != 1 {
            return Err(Usage("with --arguments, --only names one tool".to_owned()));
        }
        Ok(())
    }
}

fn check_known<'a>(
    flag: &str,
    names: &[String],
    known: impl Iterator<Item = &'a Tool>,
    noun: &str,
) -> Result<(), Usage> {
    let known = Vec::from_iter(known.map(|it| it.name.as_str()));
    let index: HashSet<&str> = known.iter().copied().collect();
    let Some(name) = names.iter().find(|it| !index.contains(it.as_str())) else {
        return Ok(());
    };
    let hint = nearest(name, known).map_or(String::new(), |it| format!(", did you mean `{it}`?"));
    Err(Usage(printable(&format!(
        "{flag}: the specs have no {noun} `{name}`{hint}"
    ))))
}

fn object(text: &str) -> Result<Value, String> {
    let object =
        serde_json::from_str(text).map_err(|error| format!("expected a JSON object: {error}"));
    object.map(Value::Object)
}
