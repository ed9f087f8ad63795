//! `maxResultBytes`: how much text a result may have.

use rmcp::model::{ContentBlock, ResourceContents};

use super::error::ToolError;
use super::reply::Reply;

#[derive(Clone, Copy)]
pub(super) struct ResultLimit {
    pub bytes: usize,
    /// Whether it is the start of a text that is cut.
    pub keeps_end: bool,
}

impl ResultLimit {
    pub const NONE: Self = Self {
        bytes: usize::MAX,
        keeps_end: false,
    };

    /// Cuts the text of `reply` to the limit, and says so in it. JSON cannot be cut, so it fails.
    pub fn apply(self, mut reply: Reply) -> Result<Reply, ToolError> {
        if reply.is_typed && reply.text().len() > self.bytes {
            let size = format!("{} bytes", reply.text().len());
            return Err(ToolError::result_too_large(&size, self.bytes));
        }
        let blocks = &mut reply.content.0;
        let total: usize = blocks.iter_mut().filter_map(text).map(|it| it.len()).sum();
        if total <= self.bytes {
            return Ok(reply);
        }
        let keeps_end = self.keeps_end && !reply.is_typed;
        let mut left = Some(self.bytes);
        if keeps_end {
            blocks.reverse();
        }
        blocks.retain_mut(|block| match (text(block), left) {
            (None, _) => true,
            (Some(_), None) => false,
            (Some(text), Some(bytes)) => {
                left = bytes.checked_sub(text.len());
                if left.is_none() {
                    *text = cut(text, bytes, keeps_end, total - self.bytes);
                }
                true
            }
        });
        if keeps_end {
            blocks.reverse();
        }
        Ok(reply)
    }
}

fn text(block: &mut ContentBlock) -> Option<&mut String> {
    match block {
        ContentBlock::Text(block) => Some(&mut block.text),
        ContentBlock::Resource(block) => match &mut block.resource {
            ResourceContents::TextResourceContents { text, .. } => Some(text),
            _ => None,
        },
        _ => None,
    }
}

/// `bytes` of `text`, and a line that tells of the `over` bytes that the result loses.
fn cut(text: &str, bytes: usize, keeps_end: bool, over: usize) -> String {
    let kept = if keeps_end {
        end(text, bytes)
    } else {
        start(text, bytes)
    };
    let lost = over + bytes - kept.len();
    if keeps_end {
        format!("[The result was cut: {lost} bytes came before this.]\n{kept}")
    } else {
        format!("{kept}\n[The result was cut: {lost} more bytes came after this.]")
    }
}

/// The whole characters in the first `bytes` of `text`.
pub(super) fn start(text: &str, bytes: usize) -> &str {
    let mut starts = (0..=bytes.min(text.len())).rev();
    starts.find_map(|end| text.get(..end)).unwrap_or_default()
}

/// The whole characters in the last `bytes` of `text`.
pub(super) fn end(text: &str, bytes: usize) -> &str {
    let mut ends = text.len().saturating_sub(bytes)..;
    ends.find_map(|start| text.get(start..)).unwrap_or_default()
}
