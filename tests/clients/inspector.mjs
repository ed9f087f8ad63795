// Usage: node inspector.mjs SERVER URL

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { appendFileSync } from "node:fs";

const [stdio, http] = process.argv.slice(2);
const { OPS_LOG_DIR } = process.env;

/**
 * Completions and subscriptions need a lasting connection, which the Inspector's `mcpdo` keeps.
 * @param {string} target @param {string} era
 */
async function checkConnection(target, era) {
  const common = ["--format", "json", "--connection", "ops"];
  const run = (...args) => JSON.parse(execFileSync("mcpdo", [...common, ...args]));
  const env = target === stdio ? ["-e", `OPS_LOG_DIR=${OPS_LOG_DIR}`] : [];
  run("connect", target, "--era", era, ...env);

  const field = ["--complete-arg-name", "file", "--complete-arg-value", "w"];
  const owner = ["--complete-ref-type", "ref/prompt", "--complete-ref", "investigate"];
  assert.deepEqual(run("prompts/complete", ...owner, ...field).values, ["worker.jsonl"]);
  const { messages } = run("prompts/get", "investigate", "--prompt-args", "file=worker.jsonl");
  assert.equal(messages[1].content.resource.uri, "logs://tail/worker.jsonl");

  const uri = "logs://tail/api.log?lines=1";
  const line = `Inspector ${target} ${era}`;
  const subscriber = spawn("mcpdo", [...common, "resources/subscribe", uri], { timeout: 60_000 });
  let printed = "";
  for await (const chunk of subscriber.stdout) {
    printed += chunk;
    if (printed.includes('"resources/updated"')) break;
    appendFileSync(`${OPS_LOG_DIR}/api.log`, `${line}\n`);
  }
  subscriber.kill();
  assert.match(printed, /"resources\/updated"/);
  assert.equal(run("resources/read", uri).contents[0].text, line);
}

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
    try {
      await checkConnection(target, era);
    } finally {
      execFileSync("mcpdo", ["daemon", "stop"]);
    }
    console.log(`ok: Inspector, ${name}, ${era}`);
  }
}
