//! What makes the generated files a module that builds: its support code and its dependencies.

use toolspec_core::table::Limits;

use crate::model::Model;
use crate::pattern::{Engine, Pattern, patterns_in};

/// The module and the package that the support code is written for.
const SUPPORT_MODULE: &str = "\"example.com/tools";
const SUPPORT_PACKAGE: &str = "package toolsmcp";

/// The oldest Go that the SDK builds with.
const GO_VERSION: &str = "1.25.0";

/// What the specs call for beside the standard library.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    pub sdk: bool,
    backtracking: bool,
    counting: bool,
    schema: bool,
}

/// How a dependency is listed, as `go mod tidy` would have it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Listing {
    Direct,
    Indirect,
    /// Another dependency's tests use it, so only `go.sum` has it.
    SumOnly,
}

macro_rules! support {
    ($($path:literal),* $(,)?) => {
        [$(($path, include_str!(concat!("support/", $path)))),*]
    };
}

impl Needs {
    pub fn of(model: &Model) -> Self {
        let limits: Limits<'_> = model.shapes.constraints().collect();
        let in_schemas = limits.schemas.iter().flat_map(|it| patterns_in(it));
        let special = limits.patterns.iter().filter(|it| it.backtracks);
        let patterns = special.map(|it| Pattern::from(*it)).chain(in_schemas);
        let engines: Vec<Engine> = patterns.map(|it| it.engine()).collect();
        Self {
            sdk: !model.tools.is_empty(),
            backtracking: engines.contains(&Engine::Backtracking),
            counting: engines.contains(&Engine::Counting),
            schema: !limits.schemas.is_empty(),
        }
    }

    /// The files of Go that are the same for every spec, with their paths in `module`.
    pub fn support(self, module: &str, package: &str) -> Vec<(String, String)> {
        let mut files = Vec::from(support![
            "internal/shape/api.go",
            "internal/shape/append.go",
            "internal/shape/check.go",
            "internal/shape/decode.go",
            "internal/shape/encode.go",
            "internal/shape/format.go",
            "internal/shape/message.go",
            "internal/shape/node.go",
            "internal/shape/nulls.go",
            "internal/shape/number.go",
            "internal/shape/parse.go",
            "internal/shape/path.go",
            "internal/shape/pattern.go",
            "internal/shape/read.go",
            "internal/shape/rules.go",
            "internal/shape/scan.go",
            "internal/shape/shape.go",
            "internal/shape/suggest.go",
            "internal/shape/union.go",
            "toolspec/errors.go",
            "toolspec/flat.go",
            "toolspec/optional.go",
        ]);
        if self.backtracking {
            files.extend(support!["internal/shape/backtrack.go"]);
        }
        if self.counting {
            files.extend(support!["internal/shape/counting.go"]);
        }
        if self.schema {
            files.extend(support![
                "internal/shape/memo.go",
                "internal/shape/schema.go",
                "internal/shape/schemanumber.go",
                "internal/shape/violation.go",
            ]);
        }
        if self.sdk {
            files.extend(support![
                "internal/shape/outdated.go",
                "toolsmcp/batch.go",
                "toolsmcp/call.go",
                "toolsmcp/outdated.go",
                "toolsmcp/register.go",
                "toolsmcp/serve.go",
                "toolsmcp/stdio.go",
            ]);
        }
        let adapt = |(path, text): (&str, &str)| {
            let text = text.replacen(SUPPORT_PACKAGE, &format!("package {package}mcp"), 1);
            let text = text.replace(SUPPORT_MODULE, &format!("\"{module}"));
            (path.replace("toolsmcp", &format!("{package}mcp")), text)
        };
        files.into_iter().map(adapt).collect()
    }

    /// The text of `go.mod`.
    pub fn manifest(self, module: &str) -> String {
        let mut text = format!("module {module}\n\ngo {GO_VERSION}\n");
        for (listing, note) in [(Listing::Direct, ""), (Listing::Indirect, " // indirect")] {
            let listed = self.dependencies().filter(|(_, it)| *it == listing);
            let lines: Vec<_> = listed.map(|(it, _)| format!("{it}{note}")).collect();
            text += &match lines.as_slice() {
                [] => String::new(),
                [line] => format!("\nrequire {line}\n"),
                _ => format!("\nrequire (\n\t{}\n)\n", lines.join("\n\t")),
            };
        }
        text
    }

    /// The text of `go.sum`, which is empty with no dependencies.
    pub fn checksums(self) -> String {
        let is_needed = |line: &&str| self.dependencies().any(|(it, _)| line.starts_with(it));
        let lines = include_str!("support/checksums.txt").split_inclusive('\n');
        lines.filter(is_needed).collect()
    }

    /// Each module with its version, in order.
    fn dependencies(self) -> impl Iterator<Item = (&'static str, Listing)> {
        use Listing::{Direct, Indirect, SumOnly};
        let Self {
            sdk,
            counting: _,
            backtracking,
            schema,
        } = self;
        [
            (
                schema && !backtracking,
                "github.com/dlclark/regexp2 v1.11.0",
                SumOnly,
            ),
            (backtracking, "github.com/dlclark/regexp2 v1.12.0", Direct),
            (sdk, "github.com/golang-jwt/jwt/v5 v5.3.1", SumOnly),
            (sdk, "github.com/google/go-cmp v0.7.0", SumOnly),
            (sdk, "github.com/google/jsonschema-go v0.4.3", Indirect),
            (sdk, "github.com/modelcontextprotocol/go-sdk v1.9.1", Direct),
            (
                schema,
                "github.com/santhosh-tekuri/jsonschema/v6 v6.0.3",
                Direct,
            ),
            (sdk, "github.com/segmentio/asm v1.1.3", Indirect),
            (sdk, "github.com/segmentio/encoding v0.5.4", Indirect),
            (sdk, "github.com/yosida95/uritemplate/v3 v3.0.2", Indirect),
            (sdk, "golang.org/x/oauth2 v0.35.0", Indirect),
            (sdk, "golang.org/x/sync v0.20.0", Indirect),
            (sdk, "golang.org/x/sys v0.41.0", Indirect),
            (schema, "golang.org/x/text v0.14.0", Indirect),
            (sdk, "golang.org/x/time v0.15.0", Indirect),
            (sdk, "golang.org/x/tools v0.42.0", SumOnly),
        ]
        .into_iter()
        .filter_map(|(needed, module, listing)| needed.then_some((module, listing)))
    }
}
