//! Where the parts of a scalar's text are in its file.

use std::ops::Range;
use std::rc::Rc;

/// Enough to point at a placeholder inside a text.
#[derive(Clone, Debug, Default)]
pub(crate) enum Origin {
    /// The file has the text as it is, from this byte on.
    Verbatim(usize),
    /// Escapes or indentation have changed the text. Each brace has its byte there and in the file.
    Braces(Rc<[(usize, usize)]>),
    #[default]
    Unknown,
}

impl Origin {
    /// The origin of `text`, which was read from `written`, which starts at the byte `start`.
    pub fn new(text: &str, written: &str, start: usize) -> Self {
        let unquoted = written
            .strip_prefix(['"', '\''])
            .and_then(|it| it.get(..it.len().checked_sub(1)?));
        if written == text {
            return Self::Verbatim(start);
        } else if unquoted == Some(text) {
            return Self::Verbatim(start + 1);
        }
        let braces = |text: &str| {
            text.match_indices(['{', '}'])
                .map(|it| it.0)
                .collect::<Vec<_>>()
        };
        let (read, written) = (braces(text), braces(written));
        match !read.is_empty() && read.len() == written.len() {
            true => Self::Braces(
                read.into_iter()
                    .zip(written.iter().map(|at| start + at))
                    .collect(),
            ),
            false => Self::Unknown,
        }
    }

    /// The bytes of the file that hold a part of the text, if that is known.
    pub fn locate(&self, part: Range<usize>) -> Option<Range<usize>> {
        match self {
            Self::Verbatim(start) => Some(start + part.start..start + part.end),
            Self::Braces(braces) => {
                let find = |at| Some(braces[braces.binary_search_by_key(&at, |it| it.0).ok()?].1);
                Some(find(part.start)?..find(part.end.checked_sub(1)?)? + 1)
            }
            Self::Unknown => None,
        }
    }
}
