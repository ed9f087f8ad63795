//! The Prometheus series.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use prometheus::core::{Collector, MetricVec, MetricVecBuilder};
use prometheus::{
    HistogramOpts, HistogramVec, IntCounterVec, IntGauge, IntGaugeVec, Opts, Registry, TextEncoder,
};
use toolspec_core::Repair;

use super::labels::{ErrorType, OTHER, Target};
use crate::server::error::ToolError;

/// In seconds, as OpenTelemetry's conventions for MCP advise.
const BUCKETS: [f64; 14] = [
    0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0,
];
/// The last labels of every metric.
const TARGET_LABELS: [&str; 4] = [
    "mcp_method_name",
    "gen_ai_tool_name",
    "gen_ai_prompt_name",
    "toolspec_resource_name",
];
/// The most labels that come before those.
const MAX_OWN_LABELS: usize = 2;
/// A handler can make a code of any text, so only this many become labels.
const MAX_CODES: usize = 256;
const MAX_CODE_BYTES: usize = 128;
const WELL_FORMED: &str = "the metrics have valid and distinct names";

pub struct Metrics {
    registry: Registry,
    operations: HistogramVec,
    upstreams: HistogramVec,
    in_flight: IntGaugeVec,
    errors: IntCounterVec,
    refusals: IntCounterVec,
    repairs: IntCounterVec,
    old_names: IntCounterVec,
    deprecated: IntCounterVec,
    codes: Mutex<HashSet<Box<str>>>,
}

/// A call is in flight until this is dropped.
pub struct InFlight(IntGauge);

impl Drop for InFlight {
    fn drop(&mut self) {
        self.0.dec();
    }
}

impl Metrics {
    pub fn new() -> Self {
        let registry = Registry::new();
        let labels = |own: &[&'static str]| [own, &TARGET_LABELS].concat();
        let histogram = |name, own, help| {
            let options = HistogramOpts::new(name, help).buckets(BUCKETS.into());
            register(&registry, HistogramVec::new(options, &labels(own)))
        };
        let gauge = |name, help| {
            let gauge = IntGaugeVec::new(Opts::new(name, help), &TARGET_LABELS);
            register(&registry, gauge)
        };
        let counter = |name, own, help| {
            let counter = IntCounterVec::new(Opts::new(name, help), &labels(own));
            register(&registry, counter)
        };
        Self {
            operations: histogram(
                "mcp_server_operation_duration_seconds",
                &["error_type"],
                "The time from receiving a request to having its answer.",
            ),
            upstreams: histogram(
                "toolspec_upstream_duration_seconds",
                &["status", "service"],
                "The time that a binding waited for its service or program.",
            ),
            in_flight: gauge(
                "toolspec_calls_in_flight",
                "Calls that have begun and not ended.",
            ),
            errors: counter(
                "toolspec_errors_total",
                &["code"],
                "Calls that failed, by the code of their error.",
            ),
            refusals: counter(
                "toolspec_refusals_total",
                &["code"],
                "Calls whose arguments were refused, once for each code among their issues.",
            ),
            repairs: counter(
                "toolspec_repairs_total",
                &["code"],
                "Repairs that were made to arguments.",
            ),
            old_names: counter(
                "toolspec_old_name_uses_total",
                &["kind", "old_name"],
                "Calls that used an old name of their tool or of a field.",
            ),
            deprecated: counter(
                "toolspec_deprecated_uses_total",
                &["kind", "field"],
                "Calls of a deprecated tool, or with a deprecated field.",
            ),
            codes: Mutex::default(),
            registry,
        }
    }

    /// Every series, in Prometheus's text format.
    pub fn text(&self) -> String {
        let mut families = self.registry.gather();
        // To Prometheus, an empty label is the same as none.
        for series in families.iter_mut().flat_map(|family| family.mut_metric()) {
            let mut labels = series.take_label();
            labels.retain(|label| !label.value().is_empty());
            series.set_label(labels);
        }
        (TextEncoder.encode_to_string(&families)).expect(WELL_FORMED)
    }

    pub(super) fn operation(&self, target: Target, error: Option<ErrorType>, elapsed: Duration) {
        let error = error.map(ErrorType::name).unwrap_or_default();
        series(&self.operations, [&error], target).observe(elapsed.as_secs_f64());
    }

    pub(super) fn upstream(
        &self,
        target: Target,
        service: Option<&str>,
        status: &str,
        elapsed: Duration,
    ) {
        let own = [status, service.unwrap_or_default()];
        series(&self.upstreams, own, target).observe(elapsed.as_secs_f64());
    }

    pub(super) fn in_flight(&self, target: Target) -> InFlight {
        let gauge = series(&self.in_flight, [], target);
        gauge.inc();
        InFlight(gauge)
    }

    pub(super) fn error(&self, target: Target, error: &ToolError) {
        series(&self.errors, [self.bounded(error.code())], target).inc();
        let issues = error.issues().iter();
        for code in BTreeSet::from_iter(issues.map(|issue| self.bounded(issue.code()))) {
            series(&self.refusals, [code], target).inc();
        }
    }

    pub(super) fn repairs(&self, target: Target, repairs: &[Repair]) {
        for repair in repairs {
            series(&self.repairs, [repair.code], target).inc();
        }
    }

    pub(super) fn old_names(&self, target: Target, tool: Option<&str>, fields: &BTreeSet<&str>) {
        if let Some(old) = tool {
            series(&self.old_names, ["tool", old], target).inc();
        }
        for old in fields {
            series(&self.old_names, ["field", old], target).inc();
        }
    }

    pub(super) fn deprecated(&self, target: Target, tool: bool, fields: &BTreeSet<&str>) {
        if tool {
            series(&self.deprecated, ["tool", ""], target).inc();
        }
        for field in fields {
            series(&self.deprecated, ["field", field], target).inc();
        }
    }

    /// `code`, unless it is too long or too many others came first.
    fn bounded<'a>(&self, code: &'a str) -> &'a str {
        let mut codes = self.codes.lock().unwrap_or_else(PoisonError::into_inner);
        let has_room = codes.len() < MAX_CODES && code.len() <= MAX_CODE_BYTES;
        match codes.contains(code) || (has_room && codes.insert(code.into())) {
            true => code,
            false => OTHER,
        }
    }
}

fn register<C: Collector + Clone + 'static>(registry: &Registry, new: prometheus::Result<C>) -> C {
    let metric = new.expect(WELL_FORMED);
    let registered = registry.register(Box::new(metric.clone()));
    registered.expect(WELL_FORMED);
    metric
}

/// The crate tells series apart by their values with nothing between them. So the method, which has
/// a slash, stands between a metric's `own` values and the names from the specs.
fn series<B: MetricVecBuilder, const N: usize>(
    metric: &MetricVec<B>,
    own: [&str; N],
    target: Target,
) -> B::M {
    let name = Option::unwrap_or_default;
    // Every call comes here twice, so the values stay on the stack.
    let mut values = [""; MAX_OWN_LABELS + TARGET_LABELS.len()];
    let values = &mut values[..N + TARGET_LABELS.len()];
    values[..N].copy_from_slice(&own);
    values[N..].copy_from_slice(&[
        target.method,
        name(target.tool),
        name(target.prompt),
        name(target.resource),
    ]);
    metric.with_label_values(values)
}
