//! The declared errors on a tool's page.

use super::markdown::code;
use super::page::Page;
use crate::model::{Model, Side, Tool};

pub fn section(page: &mut Page, model: &Model, tool: &Tool) {
    if !tool.errors.is_empty() {
        page.heading(2, "Errors");
    }
    for error in tool.errors.iter().map(|&id| &model[id]) {
        page.heading(3, &code(&error.code));
        page.docs(&error.docs);
        if error.retryable {
            page.push("The same call may succeed later.".to_owned());
        }
        if let Some(data) = &error.data {
            page.push("Its `data`:".to_owned());
            page.signature(data, Side::Output);
        }
    }
}
