//! Makes content of an answer that is not text.

use crate::server::content::Content;
use crate::server::secret::mask_bytes;

pub const BYTES: &str = "application/octet-stream";

/// The media type of bytes that came with none, unless they are text. Text may have NULs between
/// its records, or be in another encoding than UTF-8, so neither of those alone makes it binary.
pub fn guess(bytes: &[u8]) -> Option<&'static str> {
    if !bytes.contains(&0) || str::from_utf8(bytes).is_ok() {
        return None;
    }
    let riff_form = bytes.strip_prefix(b"RIFF").and_then(|it| it.get(4..8));
    Some(match (bytes, riff_form) {
        ([0x89, b'P', b'N', b'G', ..], _) => "image/png",
        ([0xff, 0xd8, 0xff, ..], _) => "image/jpeg",
        ([b'G', b'I', b'F', b'8', ..], _) => "image/gif",
        ([b'%', b'P', b'D', b'F', ..], _) => "application/pdf",
        (_, Some(b"WEBP")) => "image/webp",
        (_, Some(b"WAVE")) => "audio/wav",
        _ => BYTES,
    })
}

/// An image, audio, or else a resource at `uri`, masked.
pub fn content(bytes: &[u8], media_type: &str, uri: &str) -> Content {
    let bytes = mask_bytes(bytes);
    match media_type.split('/').next() {
        Some("image") => Content::image(bytes, media_type),
        Some("audio") => Content::audio(bytes, media_type),
        _ => Content::binary_resource(uri, bytes, media_type),
    }
}
