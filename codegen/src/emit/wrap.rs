//! Breaks long lines of prose, for comments and docstrings.

/// `line`, broken at spaces into lines of at most `width` bytes, but for a longer word.
///
/// An indented line may be code, and stays whole.
pub fn wrapped(line: &str, width: usize) -> impl Iterator<Item = &str> {
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let line = rest.take()?;
        let mut spaces = line.match_indices(' ').map(|(at, _)| at);
        let Some(first) = spaces.next().filter(|&at| at > 0 && line.len() > width) else {
            return Some(line);
        };
        let at = spaces.take_while(|&at| at <= width).last().unwrap_or(first);
        rest = Some(line[at..].trim_start_matches(' '));
        Some(line[..at].trim_end_matches(' '))
    })
}
