// Usage: node typescript.mjs SERVER URL

import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [command, url] = process.argv.slice(2);
const transports = {
  stdio: () => new StdioClientTransport({ command }),
  http: () => new StreamableHTTPClientTransport(new URL(url)),
};
const revisions = { legacy: "2025-11-25", auto: "2026-07-28" };

/** @param {Client} client It checks each result against the tool's output schema. */
async function check(client) {
  const { tools } = await client.listTools();
  assert.deepEqual(
    tools.map((tool) => tool.name),
    ["exec_command", "search_logs", "summarize_logs"],
  );

  const call = (name, args) => client.callTool({ name, arguments: args });
  const found = await call("search_logs", { text: "failed over" });
  assert.equal(found.structuredContent.entries[0].time, "2026-03-14T09:14:30Z");
  const summary = await call("summarize_logs", { level: "error" });
  assert.equal(summary.structuredContent.total, 5);
  const ran = await call("exec_command", { program: "echo", args: ["héllo"] });
  assert.equal(ran.structuredContent.stdout, "héllo\n");

  const refused = await call("search_logs", { limit: 999 });
  assert.equal(refused.isError, true);
  assert.equal(refused._meta["toolspec/issues"][0].path, "$.limit");
  await assert.rejects(call("search_log", {}), { code: -32602, message: /search_logs/ });
}

for (const [name, transport] of Object.entries(transports)) {
  for (const [mode, revision] of Object.entries(revisions)) {
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    await client.connect(transport());
    try {
      assert.equal(client.getNegotiatedProtocolVersion(), revision);
      await check(client);
    } finally {
      await client.close();
    }
    console.log(`ok: TypeScript, ${name}, ${revision}`);
  }
}
