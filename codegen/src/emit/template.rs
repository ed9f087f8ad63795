//! Fills in the templates of the other languages' packages.

use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, Value};

/// The text of `template`. A line that holds only a block's tag leaves nothing.
pub fn render(template: &str, context: Value) -> String {
    let mut syntax = SyntaxConfig::builder();
    syntax.trim_blocks(true).keep_trailing_newline(true);
    let mut environment = Environment::new();
    environment.set_syntax(syntax.build().expect("the delimiters are the usual ones"));
    let text = environment.render_str(template, context);
    text.expect("the template is ours")
}
