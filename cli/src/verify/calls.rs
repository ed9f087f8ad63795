//! Sends one tool its calls, and keeps the smallest that shows each violation.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;
use toolspec_codegen::model::Primitive;

use super::connection::Connection;
use super::finding::{Code, Finding};
use super::judge::{Judge, Judgement, Violation};
use super::probes::{Probe, Probes};
use super::progress::Progress;
use super::summary::Tally;

/// The most calls that are spent on making one finding's call smaller.
const MAX_SHRINKING_CALLS: usize = 50;

/// The most findings of one tool whose calls are made smaller.
const MAX_SHRUNK: usize = 20;

/// A call got no answer, which is among the findings.
pub struct NoAnswer;

/// The calls of one tool. What they show is recorded at once, so an interrupted run loses none of it.
pub struct Calls<'a, 'c> {
    pub connection: &'a mut Connection<'c>,
    /// The tool's entry in the server's list.
    pub listed: &'a Value,
    pub probes: &'a Probes<'a>,
    pub judge: Judge,
    pub tally: &'a mut Tally,
    pub findings: &'a mut Vec<Finding>,
}

/// The violations that have a finding.
#[derive(Default)]
struct Reported {
    rules: HashSet<(Code, String)>,
    /// For those that name no rule, the keys that their calls vary.
    varied_keys: Vec<BTreeSet<String>>,
}

impl Calls<'_, '_> {
    /// Sends the calls in turn, until one gets no answer. With `shrinks`, it may send smaller ones too.
    pub async fn send_all(
        &mut self,
        probes: &[Probe],
        shrinks: bool,
        progress: &Progress,
    ) -> Result<(), NoAnswer> {
        let (mut reported, first) = (Reported::default(), self.findings.len());
        self.tally.remaining = Some(probes.len());
        for (number, probe) in (1..).zip(probes) {
            progress.show(number, probes.len());
            self.tally.remaining = Some(probes.len() - number);
            for violation in self.send(probe).await? {
                let varied = || self.probes.varied_keys(&probe.arguments);
                let is_new = match &violation.rule {
                    Some(rule) => reported.rules.insert((violation.code, rule.clone())),
                    None => !reported
                        .varied_keys
                        .iter()
                        .any(|it| it.is_subset(&varied())),
                };
                if !is_new {
                    continue;
                }
                let mut smallest = probe.clone();
                self.record(violation.code, violation.message.clone(), probe);
                if shrinks && self.findings.len() - first <= MAX_SHRUNK {
                    self.shrink(&mut smallest, &violation).await?;
                }
                if violation.rule.is_none() {
                    reported
                        .varied_keys
                        .push(self.probes.varied_keys(&smallest.arguments));
                }
            }
        }
        Ok(())
    }

    /// Takes keys from the last finding's call, for as long as it still shows the violation.
    async fn shrink(&mut self, probe: &mut Probe, violation: &Violation) -> Result<(), NoAnswer> {
        let is_same = |it: &Violation| it.code == violation.code && it.rule == violation.rule;
        // The keys that are needed come before those still to be tried.
        let mut needed = 0;
        for _ in 0..MAX_SHRINKING_CALLS {
            let Some(smaller) = self.probes.smaller(probe).nth(needed) else {
                break;
            };
            match self.send(&smaller).await?.into_iter().find(is_same) {
                Some(Violation { code, message, .. }) => {
                    self.findings.pop();
                    self.record(code, message, &smaller);
                    *probe = smaller;
                }
                None => needed += 1,
            }
        }
        Ok(())
    }

    async fn send(&mut self, probe: &Probe) -> Result<Vec<Violation>, NoAnswer> {
        self.tally.sent += 1;
        let reply = self.connection.call(self.listed, &probe.arguments).await;
        let reply = reply.map_err(|error| {
            self.record(Code::NoAnswer, format!("{error:#}"), probe);
            NoAnswer
        })?;
        match self.judge.judge(probe, &reply) {
            Judgement::Ran => self.tally.ran += 1,
            Judgement::Refused => {}
            Judgement::Repaired => self.tally.repaired += 1,
            Judgement::Failed(error) => {
                self.tally.failed += 1;
                self.tally.first_error.get_or_insert(error);
            }
            Judgement::Violations(violations) => {
                self.tally.ran += usize::from(violations[0].code == Code::OutputInvalid);
                return Ok(violations);
            }
        }
        Ok(Vec::new())
    }

    fn record(&mut self, code: Code, message: String, probe: &Probe) {
        let finding = Finding::new(code, Primitive::Tool, &self.tally.tool, message);
        self.findings
            .push(finding.with(Some(probe.arguments.clone())));
    }
}
