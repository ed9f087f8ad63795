// Imports the official "everything" server, and checks that the specs list what it lists.
// Usage: node everything.mjs TOOLSPEC SPECS

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [toolspec, specs] = process.argv.slice(2);
const entry = import.meta.resolve("@modelcontextprotocol/server-everything/dist/index.js");
const everything = [process.execPath, fileURLToPath(entry), "stdio"];

async function lists([command, ...args]) {
  const client = new Client({ name: "everything", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, stderr: "ignore" }));
  const { tools } = await client.listTools();
  const { prompts } = await client.listPrompts();
  const { resources } = await client.listResources();
  const { resourceTemplates } = await client.listResourceTemplates();
  await client.close();
  return { tools: tools.map((tool) => tool.name), prompts, resources, resourceTemplates };
}

execFileSync(toolspec, ["import", "--out", specs, "--", ...everything], { stdio: "pipe" });
const original = await lists(everything);
assert.ok(Object.values(original).every((list) => list.length > 0));
assert.deepEqual(await lists([toolspec, "serve", specs, "--mock"]), original);
console.log("the import of the everything server lists what that server lists");
