//! The media types of the files that prompts and resources hold.

/// By extension. The table is part of the compiler so that every machine generates the same.
const KNOWN: [(&[&str], &str); 21] = [
    (&["txt"], "text/plain"),
    (&["md", "markdown"], "text/markdown"),
    (&["html", "htm"], "text/html"),
    (&["css"], "text/css"),
    (&["csv"], "text/csv"),
    (&["js", "mjs"], "text/javascript"),
    (&["json"], JSON),
    (&["xml"], "application/xml"),
    (&["yaml", "yml"], "application/yaml"),
    (&["toml"], "application/toml"),
    (&["sql"], "application/sql"),
    (&["svg"], "image/svg+xml"),
    (&["png"], "image/png"),
    (&["jpg", "jpeg"], "image/jpeg"),
    (&["gif"], "image/gif"),
    (&["webp"], "image/webp"),
    (&["wav"], "audio/wav"),
    (&["mp3"], "audio/mpeg"),
    (&["ogg"], "audio/ogg"),
    (&["pdf"], "application/pdf"),
    (&["zip"], "application/zip"),
];

pub(super) const JSON: &str = "application/json";
pub(super) const BYTES: &str = "application/octet-stream";

pub(super) fn of_path(path: &str) -> Option<&'static str> {
    let extension = path.rsplit_once('.')?.1.to_ascii_lowercase();
    let found = KNOWN.iter().find(|it| it.0.contains(&&*extension));
    found.map(|it| it.1)
}

/// Whether content of this type is text, if that is known.
pub(super) fn is_text(media_type: &str) -> Option<bool> {
    let essence = media_type.split(';').next()?.trim().to_ascii_lowercase();
    let (main, sub) = essence.split_once('/')?;
    match (main, sub.rsplit('+').next()?) {
        ("text", _) | (_, "json" | "xml" | "yaml" | "toml" | "sql") => Some(true),
        ("image" | "audio" | "video" | "font", _) | (_, "pdf" | "zip" | "octet-stream") => {
            Some(false)
        }
        _ => None,
    }
}

/// Whether `text` is `type/subtype`, with any parameters.
pub(super) fn is_valid(text: &str) -> bool {
    let essence = text.split(';').next().unwrap_or_default().trim_end();
    let parts = essence.split_once('/');
    parts.is_some_and(|it| {
        <[&str; 2]>::from(it)
            .into_iter()
            .all(super::keys::is_header_name)
    }) && !text.contains(char::is_control)
}
