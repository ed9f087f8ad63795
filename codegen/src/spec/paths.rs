//! The keys that name other files: `imports` and `file`.

use super::reader::{Reader, Section};
use crate::yaml::Entry;

impl Reader<'_> {
    /// Adds the imported files to those that are still to be read. False if one is not there.
    pub(super) fn imports(&mut self, file: &Section) -> bool {
        let before = self.diagnostics.len();
        for path in self.texts(file, "imports") {
            let imported = self.files.import(&path);
            self.ok(imported);
        }
        self.diagnostics.len() == before
    }

    /// The text of the file whose path is the entry's value.
    pub(super) fn file_text(&mut self, entry: &Entry) -> Option<String> {
        let path = self.text(entry)?;
        let text = self.files.text(&path);
        self.ok(text)
    }

    /// The bytes of the file whose path is the entry's value.
    pub(super) fn file_bytes(&mut self, entry: &Entry) -> Option<Vec<u8>> {
        let path = self.text(entry)?;
        let bytes = self.files.bytes(&path);
        self.ok(bytes)
    }
}
