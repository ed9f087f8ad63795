// Usage: node typescript.mjs SERVER URL

import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [command, url] = process.argv.slice(2);
const { OPS_LOG_DIR } = process.env;
const transports = {
  stdio: () => new StdioClientTransport({ command, env: { OPS_LOG_DIR } }),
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

/** @param {Client} client */
async function checkPrompt(client) {
  const { completion } = await client.complete({
    ref: { type: "ref/prompt", name: "investigate" },
    argument: { name: "file", value: "NGINX/e" },
  });
  assert.deepEqual(completion.values, ["nginx/error.log"]);
  const file = completion.values[0];
  const { messages } = await client.getPrompt({ name: "investigate", arguments: { file } });
  assert.equal(messages[1].content.resource.uri, "logs://tail/nginx/error.log");
}

/** @param {Client} client @param {string} line */
async function checkResource(client, line) {
  const uri = "logs://tail/api.log?lines=1";
  const { promise: told, resolve, reject } = Promise.withResolvers();
  client.setNotificationHandler("notifications/resources/updated", resolve);
  if (client.getNegotiatedProtocolVersion() === revisions.legacy) {
    await client.subscribeResource({ uri });
  } else {
    await client.listen({ resourceSubscriptions: [uri] });
  }
  appendFileSync(`${OPS_LOG_DIR}/api.log`, `${line}\n`);
  setTimeout(reject, 60_000, new Error("no change was announced")).unref();
  assert.equal((await told).params.uri, uri);
  assert.equal((await client.readResource({ uri })).contents[0].text, line);
}

for (const [name, transport] of Object.entries(transports)) {
  for (const [mode, revision] of Object.entries(revisions)) {
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    await client.connect(transport());
    try {
      assert.equal(client.getNegotiatedProtocolVersion(), revision);
      await check(client);
      await checkPrompt(client);
      await checkResource(client, `TypeScript ${name} ${mode}`);
    } finally {
      await client.close();
    }
    console.log(`ok: TypeScript, ${name}, ${revision}`);
  }
}
