//! A project as the rules see it. What several of them need is worked out once.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use serde_json::Value;
use toolspec_core::dialect::{Breach, Client, Published, Requirement};

use super::Finding;
use super::field::{self, FieldView};
use super::patterns::{self, OddPattern};
use crate::model::{Model, Tool};
use crate::schema::tool_definition;

pub(super) struct Subject<'a> {
    pub model: &'a Model,
    clients: BTreeSet<Client>,
    fields: OnceCell<Vec<FieldView<'a>>>,
    odd_patterns: OnceCell<Vec<OddPattern>>,
    definitions: OnceCell<Vec<Value>>,
    dialects: OnceCell<Vec<(Client, Vec<Published>)>>,
}

impl<'a> Subject<'a> {
    pub fn new(model: &'a Model, more_clients: &[Client]) -> Self {
        Self {
            model,
            clients: model.named_clients().chain(more_clients.to_vec()).collect(),
            fields: OnceCell::new(),
            odd_patterns: OnceCell::new(),
            definitions: OnceCell::new(),
            dialects: OnceCell::new(),
        }
    }

    /// Every field of every object.
    pub fn fields(&self) -> &[FieldView<'a>] {
        self.fields.get_or_init(|| field::all(self.model))
    }

    /// The patterns that another dialect or JavaScript reads differently.
    pub fn odd_patterns(&self) -> &[OddPattern] {
        self.odd_patterns.get_or_init(|| patterns::all(self.model))
    }

    /// What `tools/list` publishes for each public tool.
    fn definitions(&self) -> &[Value] {
        let publish = |tool| tool_definition(self.model, tool);
        self.definitions
            .get_or_init(|| self.model.public_tools().map(publish).collect())
    }

    /// The tools in the dialect of each client that they are checked against.
    pub fn dialects(&self) -> &[(Client, Vec<Published>)] {
        let server = &self.model.server.name;
        let publish = |&client: &Client| (client, client.publish(server, self.definitions()));
        self.dialects
            .get_or_init(|| self.clients.iter().map(publish).collect())
    }

    /// A finding for each breach of a client's rule that `advise` has advice for.
    pub fn breaches(&self, advise: fn(Requirement) -> Option<&'static str>) -> Vec<Finding> {
        let finding = |tool: &Tool, breach: &Breach| {
            let help = format!(
                "{}\nsource: {}",
                advise(breach.fact.requirement)?,
                breach.fact.url
            );
            Some(Finding::new(tool.span, breach.to_string(), help))
        };
        let mut findings = Vec::new();
        for (_, dialect) in self.dialects() {
            for (tool, published) in self.model.public_tools().zip(dialect) {
                findings.extend(published.breaches.iter().filter_map(|it| finding(tool, it)));
            }
        }
        findings
    }
}
