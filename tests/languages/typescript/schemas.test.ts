// The schemas as Zod's users meet them. replay.ts has their verdicts.

import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { Backoff, ExecCommandArgs, issues, TOOLS } from "@sets/ops";
import { TOOLS as OUTDATED } from "@sets/outdated";
import { build } from "esbuild";
import * as z from "zod";

function problems(schema: z.ZodType, value: unknown): string[] {
  const { error } = schema.safeParse(value);
  return error ? issues(error).map((it) => `${it.path} ${it.code}`) : [];
}

test("they are Zod's own, and so are their parts", () => {
  assert.ok(ExecCommandArgs instanceof z.ZodObject && Backoff instanceof z.ZodDiscriminatedUnion);
  assert.equal(TOOLS.exec_command.input, ExecCommandArgs);
  assert.equal(ExecCommandArgs.shape.args.description, "Its arguments, one to an item.");
  assert.deepEqual(ExecCommandArgs.shape.backoff.parse(undefined), {
    kind: "fixed",
    delay_ms: 200,
  });
  assert.deepEqual(problems(ExecCommandArgs.shape.program, "😀".repeat(1024)), []);
  assert.deepEqual(problems(ExecCommandArgs.shape.program, "a".repeat(1025)), ["$ maxLength"]);
});

test("z.toJSONSchema gives what is published", () => {
  for (const { input, output, definition } of Object.values(TOOLS)) {
    const $schema = "https://json-schema.org/draft/2020-12/schema";
    assert.deepEqual(z.toJSONSchema(input), { $schema, ...definition.inputSchema });
    assert.deepEqual(z.toJSONSchema(output), { $schema, ...definition.outputSchema });
  }
});

test("what is derived from one keeps its constraints", () => {
  const bad = { program: "ls", retries: 4 };
  const extended = ExecCommandArgs.extend({ user: z.string().optional() });
  const refined = ExecCommandArgs.refine((args) => args.program !== "rm");
  for (const schema of [
    extended,
    refined,
    ExecCommandArgs.describe("Mine."),
    ExecCommandArgs.partial(),
    z.compile(ExecCommandArgs),
  ]) {
    assert.deepEqual(problems(schema, bad), ["$.retries maximum"]);
    assert.deepEqual(problems(schema, { program: "ls", retries: 1.5 }), ["$.retries type"]);
  }
  assert.equal(extended.parse({ program: "ls", user: "root" }).user, "root");
  assert.deepEqual(problems(refined, { program: "rm" }), ["$ custom"]);
  assert.deepEqual(problems(z.array(ExecCommandArgs), [bad]), ["$[0].retries maximum"]);
});

test("each value gets defaults of its own, and undefined is absent", () => {
  ExecCommandArgs.parse({ program: "ls" }).args.push("-l");
  assert.deepEqual(
    ExecCommandArgs.parse({ program: "ls", args: undefined, other: undefined }).args,
    [],
  );
});

test("keys that objects inherit stay data", () => {
  const json = '{"__proto__":{"id":"a"},"constructor":1}';
  const data = OUTDATED.find.input.parse(JSON.parse(json));
  assert.equal(JSON.stringify(data), json);
  assert.equal(data.id, undefined);
  assert.deepEqual(problems(ExecCommandArgs, JSON.parse('{"program":"ls","__proto__":{}}')), [
    "$.__proto__ additionalProperties",
  ]);
});

test("what JSON cannot hold is refused", () => {
  for (const other of [new Date(), new Map(), Number.NaN, 1n, () => 1, "\ud800"]) {
    assert.deepEqual(problems(OUTDATED.find.input, { other }), ["$.other json"]);
  }
  assert.deepEqual(problems(OUTDATED.find.input, { id: 2 ** 53 - 1 }), []);
  assert.deepEqual(problems(OUTDATED.find.input, { id: 2 ** 53 }), ["$.id type"]);
});

test("depth and cycles are refused, and many problems are counted", () => {
  const cycle: { not?: unknown } = {};
  cycle.not = cycle;
  const deep = JSON.parse(`${"[".repeat(200_000)}${"]".repeat(200_000)}`);
  for (const value of [{ filter: cycle }, { other: deep }]) {
    assert.match(problems(OUTDATED.find.input, value).join(), /^\S+ depth$/);
  }
  const { error } = OUTDATED.find.input.safeParse({ targets: Array(300_000).fill(1) });
  assert.deepEqual(
    [error?.issues.length, error?.issues[20]?.message],
    [21, "and 299980 more problems"],
  );
});

test("a browser bundle runs, and holds only the types that it imports", async () => {
  const contents =
    'import { Backoff } from "@sets/ops"; report(Backoff.safeParse({ kind: "fixed" }).error.issues[0].message);';
  const stdin = { contents, resolveDir: import.meta.dirname };
  const { outputFiles } = await build({ stdin, bundle: true, write: false, platform: "browser" });
  const code = outputFiles[0]?.text ?? "";
  const reported: string[] = [];
  runInNewContext(code, { report: (it: string) => reported.push(it) });
  assert.deepEqual(reported, ["required field is missing (integer: The wait, in milliseconds.)"]);
  assert.doesNotMatch(code, /timeout_seconds|search_logs|class Automaton|modelcontextprotocol/);
});
