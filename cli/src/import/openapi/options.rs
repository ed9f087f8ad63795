//! The flags of an import from OpenAPI, which `import` and `init` share.

use reqwest::Url;

use crate::Usage;

/// What to take from an OpenAPI document.
#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "OpenAPI")]
pub struct Options {
    /// Where the API is, in place of the document's servers and base path
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    /// Take only the operations that match: a tag, an id or `METHOD /path`, with `*` for any text
    #[arg(long, value_name = "PATTERN", value_delimiter = ',')]
    pub include: Vec<String>,
    /// Leave out the operations that match
    #[arg(long, value_name = "PATTERN", value_delimiter = ',')]
    pub exclude: Vec<String>,
    /// Hold responses to all that the document says of them
    #[arg(long)]
    pub strict_outputs: bool,
}

impl Options {
    /// Refuses the flags when what is imported is something else.
    pub fn refuse(&self) -> Result<(), Usage> {
        let message = "`--base-url`, `--include`, `--exclude` and `--strict-outputs` are only for \
            OpenAPI documents";
        match *self == Self::default() {
            true => Ok(()),
            false => Err(Usage(message.to_owned())),
        }
    }

    /// Not left to clap, whose errors repeat the argument, and so a password in it.
    pub(super) fn checked_base_url(&self) -> Result<Option<Url>, Usage> {
        let check = |text: &str| {
            let url = Url::parse(text).ok().filter(is_base_url);
            let message = "`--base-url` starts with http:// or https://, and has no user, \
                password, query or fragment";
            url.ok_or_else(|| Usage(message.to_owned()))
        };
        self.base_url.as_deref().map(check).transpose()
    }
}

/// Whether a service can have this URL.
pub(super) fn is_base_url(url: &Url) -> bool {
    ["http", "https"].contains(&url.scheme())
        && url.username().is_empty()
        && url.password().or(url.query()).or(url.fragment()).is_none()
}
