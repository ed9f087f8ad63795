// What the tests share.

import { readFileSync } from "node:fs";
import type { TestContext } from "node:test";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { McpServer, Server } from "@modelcontextprotocol/server";

export const INFO = { name: "team", version: "1.0.0" };

/** A session with a server in this process, which lasts until the test ends. */
export async function inMemory(t: TestContext, server: McpServer | Server): Promise<Client> {
  const [near, far] = InMemoryTransport.createLinkedPair();
  await server.connect(far);
  const client = new Client(INFO);
  await client.connect(near);
  t.after(() => client.close());
  return client;
}

/** A session with a program, in the newest revision that it has or in one with a handshake. */
export async function overStdio(
  t: TestContext,
  [command = "", ...args]: string[],
  mode: "auto" | "legacy" = "auto",
) {
  const env = {
    ...(process.env as Record<string, string>),
    OPS_ALLOW: "echo, sleep, no-such-program",
  };
  const client = new Client(INFO, { versionNegotiation: { mode } });
  await client.connect(new StdioClientTransport({ command, args, env, stderr: "ignore" }));
  t.after(() => client.close());
  return client;
}

/** A logger that keeps what it is told. */
export function recorder() {
  const lines: string[] = [];
  const add = (...parts: unknown[]) => void lines.push(parts.join(" "));
  return { lines, warn: add, error: add };
}

/** The values of a file of JSON Lines. */
export function jsonLines(path: string) {
  return readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}
