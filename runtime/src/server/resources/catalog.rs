//! A server's resources, by their URIs.

use std::collections::HashMap;

use serde_json::{Map, Value};
use toolspec_core::uri_template::MAX_URI_BYTES;

use super::resource::Resource;
use crate::server::error::ToolError;

/// Resources in the order that they are listed.
#[derive(Clone, Default)]
pub(in crate::server) struct Resources {
    all: Vec<Resource>,
    /// By the URI or the template that each is listed with.
    by_uri: HashMap<String, usize>,
    templates: Vec<usize>,
}

impl Resources {
    pub fn all(&self) -> &[Resource] {
        &self.all
    }

    /// It takes the place of any that has its URI.
    pub fn add(&mut self, resource: Resource) {
        let end = self.all.len();
        let at = *self.by_uri.entry(resource.uri.to_string()).or_insert(end);
        if at < end {
            self.all[at] = resource;
        } else {
            self.templates.extend(resource.is_template().then_some(at));
            self.all.push(resource);
        }
    }

    /// Drops those whose reading may change something.
    pub fn keep_read_only(&mut self) {
        let all = std::mem::take(self).all.into_iter();
        (all.filter(|it| it.tool.is_read_only())).for_each(|it| self.add(it));
    }

    /// The resource that has `uri`, and the text of its variables.
    pub fn find(&self, uri: &str) -> Result<(&Resource, Map<String, Value>), ToolError> {
        if let Some(exact) = self.listed_with(uri).filter(|it| !it.is_template()) {
            return Ok((exact, Map::new()));
        }
        if uri.len() > MAX_URI_BYTES {
            let reason = format!("The URI is over the limit of {MAX_URI_BYTES} bytes.");
            return Err(not_found(&reason));
        }
        let mut templates = self.templates.iter().map(|&at| &self.all[at]);
        let found = templates.find_map(|it| Some((it, it.uri.matches(uri)?)));
        let (resource, variables) = found.ok_or_else(|| not_found("None has this URI."))?;
        let mut texts = variables.values().filter_map(Value::as_str);
        if texts.any(leaves_folder) {
            let reason = "A variable of the URI has a `..` segment or a leading `/`.";
            return Err(not_found(reason));
        }
        Ok((resource, variables))
    }

    /// The resource that has `uri`, or that is listed with it as its template.
    pub fn find_listed(&self, uri: &str) -> Result<&Resource, ToolError> {
        (self.listed_with(uri)).map_or_else(|| Ok(self.find(uri)?.0), Ok)
    }

    /// The scopes that reading `uri` needs.
    #[cfg(feature = "http")]
    pub fn scopes(&self, uri: &str) -> &[&'static str] {
        self.find(uri).map_or(&[], |(it, _)| &it.tool.0.scopes)
    }

    /// Whether `uri` is certain to give the same here as in `earlier`.
    #[cfg(feature = "clap-4")]
    pub fn is_unchanged(&self, earlier: &Self, uri: &str) -> bool {
        match (self.find(uri), earlier.find(uri)) {
            (Ok((now, _)), Ok((before, _))) => now.has_content_of(before),
            (now, before) => now.is_err() && before.is_err(),
        }
    }

    fn listed_with(&self, uri: &str) -> Option<&Resource> {
        self.by_uri.get(uri).map(|&at| &self.all[at])
    }
}

pub(super) fn not_found(reason: &str) -> ToolError {
    ToolError::new("not_found", format!("Resource not found. {reason}"))
}

/// Whether the text, joined to a folder's path, could name something outside it.
fn leaves_folder(text: &str) -> bool {
    const SEPARATORS: [char; 2] = ['/', '\\'];
    text.starts_with(SEPARATORS) || text.split(SEPARATORS).any(|segment| segment == "..")
}
