// The packed package with the other languages' clients and servers, over stdio.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { CannotRunError, InvalidArgumentsError } from "@sets/ops";
import { ToolClient } from "@sets/ops/client";
import { overStdio } from "./support.ts";

const { PATH, PYTHON = "" } = process.env;

/** The name of the manual's example that holds this text. */
function example(language: string, file: string, text: string): string | undefined {
  const holds = (name: string) =>
    readFileSync(`${language}/examples/${name}/${file}`, "utf8").includes(text);
  return readdirSync(`${language}/examples`).find(holds);
}

const python = (text: string) => [
  PYTHON,
  `python/examples/${example("python", "main.py", text)}/main.py`,
];
const go = (text: string) => [`go/programs/${example("go", "main.go", text)}`];

/** What a program prints when the `ops-server` that it starts is ours. */
function withOurServer([command = "", ...args]: string[]): string {
  mkdirSync("bin", { recursive: true });
  writeFileSync("bin/ops-server", "#!/bin/sh\nexec node serve.ts\n", { mode: 0o755 });
  return execFileSync(command, args, {
    env: { ...process.env, PATH: `${resolve("bin")}:${PATH}` },
    encoding: "utf8",
  });
}

for (const mode of ["auto", "legacy"] as const) {
  test(`the client calls the Rust server (${mode})`, async (t) => {
    const client = new ToolClient(await overStdio(t, ["ops-server"], mode));
    const run = await client.execCommand({ program: "echo", args: ["héllo"] });
    assert.deepEqual([run.outcome, run.stdout], [{ kind: "exited", code: 0 }, "héllo\n"]);
    await assert.rejects(client.execCommand({ program: "uname" }), InvalidArgumentsError);
    await assert.rejects(client.execCommand({ program: "no-such-program" }), CannotRunError);
    await assert.rejects(
      client.execCommand({ program: "sleep", args: ["30"] }, { timeout: 50 }),
      /timed out/,
    );
  });
}

for (const [language, command] of Object.entries({
  Python: python("register("),
  Go: go("Register("),
})) {
  test(`the client calls the ${language} server`, async (t) => {
    const client = new ToolClient(await overStdio(t, command));
    assert.deepEqual(await client.searchLogs(), { entries: [], skipped: [] });
    await assert.rejects(client.summarizeLogs(), { code: "busy", retryable: true });
    const refusal: InvalidArgumentsError = await client
      .searchLogs({ cursor: "1" })
      .catch((it) => it);
    assert.deepEqual(
      refusal.issues.map((it) => it.path),
      ["$.cursor"],
    );
  });
}

test("the server answers the Python client", () => {
  assert.equal(withOurServer(python("mcp.Client(")), "TypeScript\n\n$.program\n");
});

test("the server answers the Go client", () => {
  assert.equal(withOurServer(go("NewClient(")), "0 hello\n$.program\n");
});

test("toolspec imports the same tools from the server as from the Rust one", () => {
  execFileSync("toolspec", ["import", "--out", "rust", "--", "ops-server"]);
  withOurServer(["toolspec", "import", "--out", "ours", "--", "ops-server"]);
  const upToPrompts = (path: string) =>
    readFileSync(path, "utf8").split(/\n(?:prompts|resources):/)[0];
  assert.match(upToPrompts("ours/ops.yaml") ?? "", /summarize_logs:/);
  assert.equal(upToPrompts("ours/ops.yaml"), upToPrompts("rust/ops.yaml"));
});
