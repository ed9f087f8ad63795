// Usage: node inspector.mjs SERVER URL

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

const [stdio, http] = process.argv.slice(2);

for (const [name, target] of Object.entries({ stdio, http })) {
  for (const era of ["legacy", "modern"]) {
    /** @param {string[]} args */
    const inspect = (...args) => {
      const all = ["--cli", target, "--protocol-era", era, "--format", "json", ...args];
      return JSON.parse(execFileSync("mcp-inspector", all, { encoding: "utf8" })).result;
    };

    // With --strict, a schema that some client would refuse is a failure.
    const { tools } = inspect("--method", "tools/list", "--strict");
    assert.deepEqual(
      tools.map((tool) => tool.name),
      ["exec_command", "search_logs", "summarize_logs"],
    );

    const call = ["--tool-name", "search_logs", "--tool-arg", "level=error", "limit=2"];
    const { entries } = inspect("--method", "tools/call", ...call).structuredContent;
    assert.deepEqual(
      entries.map((entry) => entry.line),
      [8, 11],
    );
    console.log(`ok: Inspector, ${name}, ${era}`);
  }
}
