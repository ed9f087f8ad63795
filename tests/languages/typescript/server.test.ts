// The server, in this process, under the SDK's client and the generated one.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createMcpHandler, McpServer, Server } from "@modelcontextprotocol/server";
import { InvalidOutputError } from "@sets/ops";
import { ToolClient } from "@sets/ops/client";
import { type Handlers, register } from "@sets/ops/server";
import { BusyError, NoSuchTicketError } from "@sets/outdated";
import { ToolClient as TicketClient } from "@sets/outdated/client";
import * as tickets from "@sets/outdated/server";
import * as served from "@sets/served/server";
import { INFO, inMemory, jsonLines, overStdio, recorder } from "./support.ts";

const { CHECKOUT, SETS } = process.env;
const NO_ENTRIES = { entries: [], skipped: [] };
const echo = (args: unknown) => JSON.stringify(args);
const text = (text: string) => [{ type: "text", text }];

function ops(handlers: Partial<Handlers>, logger = recorder()): McpServer {
  const server = new McpServer(INFO);
  register(server, handlers, { logger });
  return server;
}

for (const set of ["ops", "basics", "types", "awkward", "traps", "outdated"]) {
  test(`${set} lists what Rust does`, async (t) => {
    const { createServer } = await import(`@sets/${set}/server`);
    const client = await inMemory(t, createServer(new Proxy({}, { get: () => echo })));
    const { tools } = JSON.parse(readFileSync(`${SETS}/${set}/generated/tools.json`, "utf8"));
    assert.deepEqual((await client.listTools()).tools, tools);
  });
}

test("a refusal is the Rust server's, word for word", async (t) => {
  const unreached = () => assert.fail("the handler ran");
  const ours = await inMemory(
    t,
    ops({ execCommand: unreached, searchLogs: unreached, summarizeLogs: unreached }),
  );
  const rust = await overStdio(t, ["ops-server"], "legacy");
  const calls = jsonLines(`${SETS}/ops/generated/vectors.jsonl`).filter(
    (it) => !it.valid && !/\d{16}/.test(echo(it)),
  );
  assert.ok(calls.length > 50);
  for (const { name, arguments: args } of calls) {
    const call = { name, arguments: args };
    assert.deepEqual(await ours.callTool(call), await rust.callTool(call));
  }
  await assert.rejects(ours.callTool({ name: "serch_logs" }), {
    code: -32602,
    message: /did you mean "search_logs"/,
  });
});

test("a subset is served beside other tools, added before or after", async (t) => {
  const server = new McpServer(INFO);
  const own = (name: string) =>
    server.registerTool(name, {}, () => ({ content: [{ type: "text", text: name }] }));
  own("before");
  register(server, { searchLogs: () => NO_ENTRIES });
  own("after");
  const client = await inMemory(t, server);
  assert.deepEqual(
    (await client.listTools()).tools.map((it) => it.name),
    ["search_logs", "before", "after"],
  );
  assert.deepEqual((await client.callTool({ name: "after" })).content, text("after"));
  await assert.rejects(client.callTool({ name: "exec_command" }), { code: -32602 });
  assert.throws(
    () => ops({ search_logs: echo } as object),
    /the handler of search_logs must be called searchLogs/,
  );
});

test("a low-level server takes the methods of a class", async (t) => {
  class Logs {
    #page = NO_ENTRIES;
    searchLogs() {
      return { ...this.#page, password: "hunter2" };
    }
  }
  const server = new Server(INFO);
  register(server, new Logs());
  const result = await (await inMemory(t, server)).callTool({ name: "search_logs" });
  assert.deepEqual(result, { content: text(echo(NO_ENTRIES)), structuredContent: NO_ENTRIES });
});

test("the text of a bug goes only to the log", async (t) => {
  const bugs = [
    () => Promise.reject(new Error("hunter2")),
    () => ({ entries: "hunter2" }) as never,
  ];
  for (const searchLogs of bugs) {
    const logger = recorder();
    const client = new ToolClient(await inMemory(t, ops({ searchLogs }, logger)));
    const error = await client.searchLogs().catch((it) => it);
    assert.equal(error.code, "internal");
    assert.doesNotMatch(error.message, /hunter2/);
    assert.match(
      logger.lines.join(),
      new RegExp(`${/id (.*)\./.exec(error.message)?.[1]}.*hunter2`, "s"),
    );
  }
});

test("an output that its defaults would break is not sent", async (t) => {
  const answering = async (pages: { size?: number }[]) => {
    const server = new McpServer(INFO);
    served.register(server, { listPages: () => ({ pages }) }, { logger: recorder() });
    return (await inMemory(t, server)).callTool({ name: "list_pages" });
  };
  assert.deepEqual((await answering([{}])).structuredContent, { pages: [{ size: 20 }] });
  assert.equal((await answering([{}, { size: 20 }])).isError, true);
});

test("the client checks arguments before sending, and outputs after", async () => {
  const answering = (result: object) =>
    new ToolClient({ callTool: async () => ({ content: [], ...result }) });
  await assert.rejects(answering({}).execCommand({ program: "" }), {
    name: "InvalidArgumentsError",
    message: /\$\.program/,
  });
  await assert.rejects(
    answering({ structuredContent: { entries: 1 } }).searchLogs(),
    InvalidOutputError,
  );
  await assert.rejects(answering({ isError: true, _meta: { "toolspec/error": 7 } }).searchLogs(), {
    code: "unknown",
  });
  assert.deepEqual(
    await answering({ content: text(echo({ ...NO_ENTRIES, newer: 1 })) }).searchLogs(),
    NO_ENTRIES,
  );
});

test("declared errors arrive in their own classes", async (t) => {
  const throwing = async (error: Error) => {
    const find = () => Promise.reject(error);
    const server = tickets.createServer({ find, route: echo }, { logger: recorder() });
    return new TicketClient(await inMemory(t, server)).find().catch((it) => it);
  };
  const missing = await throwing(new NoSuchTicketError({ id: 7 }));
  assert.ok(missing instanceof NoSuchTicketError);
  assert.deepEqual(
    [missing.message, missing.data],
    ["There is no such ticket.", { id: 7, nearest: [] }],
  );
  const busy = await throwing(new BusyError({ after: 3 }, "Soon."));
  assert.ok(busy instanceof BusyError);
  assert.deepEqual([busy.message, busy.retryable, busy.data], ["Soon.", true, { after: 3 }]);
  assert.equal((await throwing(new NoSuchTicketError({ id: 0 }))).code, "internal");
});

test("old names are replaced as recorded", async (t) => {
  const logger = recorder();
  const client = await inMemory(t, tickets.createServer({ find: echo, route: echo }, { logger }));
  for (const call of jsonLines(`${CHECKOUT}/tests/cases/outdated/old_names.jsonl`)) {
    const {
      content,
      isError,
      _meta = {},
    } = await client.callTool({ name: call.name, arguments: call.arguments });
    const paths = (key: string) => ((_meta[key] ?? []) as { path: string }[]).map((it) => it.path);
    assert.deepEqual(paths("toolspec/repairs"), call.renamed);
    if (call.gets?.id > Number.MAX_SAFE_INTEGER) assert.ok(isError);
    else if (call.ok)
      assert.deepEqual(content[0]?.type === "text" && JSON.parse(content[0].text), call.gets);
    else assert.deepEqual(paths("toolspec/issues"), call.paths);
  }
  assert.ok(logger.lines.includes("route is deprecated"));
  assert.ok(logger.lines.includes('find: the field "page" is deprecated'));
});

test("over HTTP, headers are sent and scopes are enforced", async (t) => {
  const handler = createMcpHandler(() =>
    tickets.createServer({ find: echo, route: echo }, { logger: recorder() }),
  );
  const route = async (scopes: string[], region?: string) => {
    const fetch = (url: string | URL, init?: RequestInit) => {
      const request = new Request(url, init);
      if (region && request.headers.has("Mcp-Param-Region"))
        request.headers.set("Mcp-Param-Region", region);
      return handler.fetch(request, { authInfo: { token: "", clientId: "team", scopes } });
    };
    const client = new Client(INFO, { versionNegotiation: { mode: "auto" } });
    await client.connect(
      new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), { fetch }),
    );
    t.after(() => client.close());
    assert.equal((await client.listTools()).tools.length, 2);
    return new TicketClient(client).route({ region: "eu" });
  };
  assert.deepEqual((await route(["write"])).content, text('{"region":"eu"}'));
  await assert.rejects(route(["read"]), { code: "insufficient_scope" });
  await assert.rejects(route(["write"], "us"), /header/i);
});

test("progress reaches the caller, and cancellation the handler", async (t) => {
  const [caller, handler] = [new AbortController(), new EventTarget()];
  const searchLogs: Handlers["searchLogs"] = async (_, { progress, signal }) => {
    signal.addEventListener("abort", () => handler.dispatchEvent(new Event("stopped")));
    await progress(1, 2, "half");
    return new Promise(() => {});
  };
  const client = new ToolClient(await inMemory(t, ops({ searchLogs })));
  const [stopped, reports] = [once(handler, "stopped"), [] as unknown[]];
  const onprogress = (report: unknown) => {
    reports.push(report);
    caller.abort();
  };
  await assert.rejects(client.searchLogs({}, { signal: caller.signal, onprogress }));
  await stopped;
  assert.deepEqual(reports, [{ progress: 1, total: 2, message: "half" }]);
});

test("a call is answered at its timeout, repaired, or refused for its size", async (t) => {
  const signals: AbortSignal[] = [];
  const wait: served.Handlers["wait"] = (_, { signal }) => new Promise(() => signals.push(signal));
  const client = await inMemory(
    t,
    served.createServer(
      { wait, count: echo, listPages: () => ({ pages: [] }) },
      { logger: recorder() },
    ),
  );

  const late = await client.callTool({ name: "wait" });
  assert.deepEqual(late.content, text("The call timed out after 50ms."));
  assert.deepEqual(
    [late._meta, signals[0]?.aborted],
    [{ "toolspec/error": { code: "timeout", retryable: true } }, true],
  );

  const { content, _meta } = await client.callTool({
    name: "count",
    arguments: { range: '{"upto":"3"}', reason: "" },
  });
  const repairs = _meta?.["toolspec/repairs"] as { code: string }[];
  assert.deepEqual(content, text('{"range":{"to":3}}'));
  assert.deepEqual(
    repairs.map((it) => it.code),
    ["ignored-key", "unquoted", "renamed", "unquoted"],
  );

  const large = await client.callTool({
    name: "count",
    arguments: { range: Array(2 ** 20).fill(0) },
  });
  assert.deepEqual(
    large.content,
    text("Invalid arguments for count:\n- $: has more than 1048576 values"),
  );
});
