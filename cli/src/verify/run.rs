//! One run: the listing is compared, and then each tool that may be called gets its calls.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use toolspec_codegen::model::sample::Effort;
use toolspec_codegen::model::{Model, Primitive, Tool};

use super::args::Args;
use super::calls::{Calls, NoAnswer};
use super::connection::Connection;
use super::finding::{Code, Finding};
use super::judge::Judge;
use super::listing::Listing;
use super::probes::Probes;
use super::progress::Progress;
use super::summary::{Summary, Tally};
use crate::report::counted_contents;

/// A run stops when this many tools in a row have each left a call unanswered.
const MAX_UNANSWERED: usize = 3;

pub struct Run<'a> {
    args: &'a Args,
    model: &'a Model,
    listing: &'a Listing<'a>,
    /// The tools to call, in the order of the summary's tallies.
    tools: Vec<&'a Tool>,
    pub summary: Summary,
}

impl<'a> Run<'a> {
    /// Compares the listing, and chooses the tools to call.
    pub fn new(args: &'a Args, model: &'a Model, listing: &'a Listing<'a>) -> Self {
        let mut tools = Vec::from_iter(model.public_tools().filter(|it| args.selects(it)));
        let prompts = Vec::from_iter(model.prompts.iter().filter(|it| args.selects(&it.tool)));
        let resources = Vec::from_iter(model.resources.iter().filter(|it| args.selects(&it.tool)));
        let mut summary = Summary {
            compared: counted_contents(tools.len(), prompts.len(), resources.len()),
            ..Summary::default()
        };
        let findings = &mut summary.findings;
        findings.extend(tools.iter().flat_map(|it| listing.compare_tool(model, it)));
        findings.extend(
            prompts
                .iter()
                .flat_map(|it| listing.compare_prompt(model, it)),
        );
        findings.extend(resources.iter().flat_map(|it| listing.compare_resource(it)));
        if args.only.is_empty() {
            findings.extend(listing.extras(model));
        }

        let named: HashSet<&String> = args.call.iter().collect();
        tools.retain(|tool| {
            let left_alone = match tool.hint("readOnlyHint") {
                _ if !listing.tools.contains_key(&*tool.name) => return false,
                _ if named.contains(&tool.name) => return true,
                Some(true) if listing.marks_read_only(&tool.name) => return true,
                Some(true) => &mut summary.unmarked,
                _ => &mut summary.writers,
            };
            left_alone.push(tool.name.clone());
            false
        });
        summary.tallies.extend(tools.iter().map(|tool| Tally {
            tool: tool.name.clone(),
            ..Tally::default()
        }));
        Self {
            args,
            model,
            listing,
            tools,
            summary,
        }
    }

    /// Calls each tool. An error says why the run stopped before the last.
    pub async fn call_tools(&mut self, connection: &mut Connection<'_>) -> Result<()> {
        let effort = if self.args.thorough {
            Effort::Thorough
        } else {
            Effort::Broad
        };
        let (mut witnesses, mut unanswered) = (self.witnesses(), 0);
        for (index, tool) in self.tools.iter().enumerate() {
            ensure!(
                unanswered < MAX_UNANSWERED,
                "{MAX_UNANSWERED} tools in a row left a call unanswered"
            );
            (connection.restore().await).context("the server cannot be reached again")?;
            let tally = &mut self.summary.tallies[index];
            let probes = Probes::new(self.model, tool, effort);
            let planned = match &self.args.arguments {
                Some(arguments) => {
                    let probe = probes.probe(arguments.clone());
                    vec![probe.context("the arguments pass a limit of the checks, so a server may take or refuse them")?]
                }
                None => {
                    let all = probes.all(witnesses.remove(&tool.name).into_iter().flatten());
                    tally.lacks_valid_call = all.iter().all(|it| !it.issues.is_empty());
                    all
                }
            };
            let mut calls = Calls {
                connection,
                listed: self.listing.tools[&*tool.name],
                probes: &probes,
                judge: Judge {
                    output: tool.output.as_ref().map(|it| self.model.shape(it)),
                    has_outputs: self.listing.has_outputs,
                },
                tally,
                findings: &mut self.summary.findings,
            };
            let progress = Progress::new(&tool.name, index + 1, self.tools.len());
            let shrinks = self.args.arguments.is_none();
            unanswered = match calls.send_all(&planned, shrinks, &progress).await {
                Ok(()) => 0,
                Err(NoAnswer) => unanswered + 1,
            };
            let failure = self.summary.tallies[index].failure();
            if let Some(failure) = failure.filter(|_| self.args.require_success) {
                let finding = Finding::new(Code::NoSuccess, Primitive::Tool, &tool.name, failure);
                self.summary.findings.push(finding);
            }
        }
        Ok(())
    }

    /// The calls on which each tool's listed schema and its spec disagree. Making them shows which of
    /// the two the server's checks follow.
    fn witnesses(&self) -> HashMap<String, Vec<Value>> {
        let mut witnesses: HashMap<String, Vec<Value>> = HashMap::new();
        for finding in &self.summary.findings {
            let calls = witnesses.entry(finding.tool.clone()).or_default();
            calls.extend(finding.arguments.clone());
        }
        witnesses
    }
}
