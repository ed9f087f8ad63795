// Replays `calls.jsonl` in each set: `replay.ts SET..`.

import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";

const SHOWN_FAULTS = 10;

type Issue = { path: string; code: string };
type Call = {
  name: string;
  side: "input" | "output";
  json: string;
  ok: boolean;
  value: string;
  issues: Issue[];
  omitted: number;
  text: string;
  repaired: { json: string; repairs: Issue[] } | null;
};

/** The value of JSON text, in which -0 is 0. */
const parse = (json: string): unknown => JSON.parse(json, (_, it) => (it === 0 ? 0 : it));

/** Whether `JSON.parse` changes a number of the text, before any schema sees it. */
function losesDigits(json: string): boolean {
  const integers =
    json.replace(/"(?:[^"\\]|\\.)*"/g, "").match(/(?<![\d.eE+])\d{16,}(?![\d.eE])|\d{4301,}/g) ??
    [];
  return integers.some((it) => !Number.isFinite(Number(it)) || BigInt(it) !== BigInt(Number(it)));
}

function hasWideInteger(value: unknown): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === "object" && value !== null && Object.values(value).some(hasWideInteger);
}

/** Whether a message can quote the value as Rust does: it has its spelling, and its keys' order. */
const isCanonical = (json: string) =>
  JSON.stringify(JSON.parse(json)) === json && !/\d{16}|\d[eE]/.test(json);

const sorted = (issues: Issue[]) =>
  [...new Set(issues.map((it) => `${it.path} ${it.code}`))].sort();
const paths = (issues: Issue[]) => [...new Set(issues.map((it) => it.path))].sort();

async function replayer(folder: string) {
  const load = (file: string) => import(`${folder}/generated/typescript/${file}.js`);
  const [{ TOOLS }, { issues }, { refusalText }, { repair }, { INTERNALS }] = await Promise.all(
    ["tools", "errors", "support/refusal", "support/repair", "support/tool"].map(load),
  );
  // Frameworks call this, so it must not throw for any tool.
  for (const { input } of Object.values<{ input: z.ZodType }>(TOOLS)) {
    z.toJSONSchema(input, { reused: "ref" });
  }
  const shapes: object = await load("shapes");
  const ruled = new Set<unknown>();
  const leadsToRule = (part: unknown): boolean => {
    if (typeof part !== "object" || part === null) return false;
    if ("to" in part && typeof part.to === "function" && ruled.has(part.to())) return true;
    return "schemas" in part || Object.values(part).some(leadsToRule);
  };
  for (let before = -1; before < ruled.size; ) {
    before = ruled.size;
    for (const shape of Object.values(shapes).filter(leadsToRule)) ruled.add(shape);
  }

  /** How TypeScript differs from Rust, if it does. An accepted call's `json` becomes TypeScript's. */
  return (call: Call): string | undefined => {
    const value = JSON.parse(call.json);
    const result: z.ZodSafeParseResult<unknown> = TOOLS[call.name][call.side].safeParse(value);
    if (result.success) {
      // A listed value that no double holds stands for its nearest one.
      const isRounded = hasWideInteger(value) && call.issues?.every((it) => it.code === "enum");
      if (!call.ok) return isRounded ? undefined : "accepted";
      // A union passes over a member for an integer that is too wide, and may fill other defaults.
      if (
        hasWideInteger(value) &&
        !isDeepStrictEqual(parse(JSON.stringify(result.data)), parse(call.value))
      ) {
        call.ok = false;
        return undefined;
      }
      const read = JSON.stringify(result.data);
      // A client leaves defaults to the server, and a server sends only what fits with its defaults.
      call.json = call.side === "input" ? JSON.stringify(value) : read;
      if (call.side === "output") call.ok = TOOLS[call.name].output.safeParse(result.data).success;
      return isDeepStrictEqual(parse(read), parse(call.value)) ? undefined : `read as ${read}`;
    }
    const all: (Issue & { message: string })[] = issues(result.error);
    const found = all.filter((it) => it.code !== "more");
    if (found.some((it) => it.message.includes("an integer within ±")) && hasWideInteger(value)) {
      call.ok = false;
      return undefined;
    }
    if (call.ok) return `refused: ${JSON.stringify(found)}`;
    const compared = basename(folder) === "keywords" ? paths : sorted;
    const isComparable = call.omitted === 0 || isCanonical(call.json);
    if (isComparable && !isDeepStrictEqual(compared(found), compared(call.issues))) {
      return `other issues: ${JSON.stringify(found)}`;
    }
    const quotesOtherwise =
      !isCanonical(call.json) || /\d{16}|(?:of|,|be) -?\d+\.0\b/.test(call.text);
    // The wording for a `schema:` is up to each language, and so is the keyword that it blames.
    const shape = TOOLS[call.name][INTERNALS].shapes[call.side];
    if (quotesOtherwise || ruled.has(shape) || call.issues[0]?.code === "json") return undefined;
    const text = refusalText(found, found.length + call.omitted);
    if (text !== call.text) return `other text:\n${text}\nfor Rust's:\n${call.text}`;
    if (call.side === "output") return undefined;
    const repaired = repair(shape, value, []);
    const expected = {
      args: JSON.parse(call.repaired?.json ?? call.json),
      repairs: call.repaired?.repairs ?? [],
    };
    return isDeepStrictEqual(repaired, expected)
      ? undefined
      : `repaired as ${JSON.stringify(repaired)}`;
  };
}

let [count, wrong, inexact] = [0, 0, 0];
for (const folder of process.argv.slice(2)) {
  const replay = await replayer(folder);
  const [faults, sent]: [string[], string[]] = [[], []];
  for (const line of readFileSync(`${folder}/calls.jsonl`, "utf8").split("\n").filter(Boolean)) {
    const call: Call = JSON.parse(line);
    const isExact = !losesDigits(call.json);
    const fault = replay(call);
    if (!isExact) inexact++;
    else if (fault) faults.push(`${line.slice(0, 500)}\n    ${fault.slice(0, 900)}`);
    else if (call.ok && !losesDigits(call.json)) sent.push(`${JSON.stringify(call)}\n`);
    count += Number(isExact);
  }
  writeFileSync(`${folder}/sent.typescript.jsonl`, sent.join(""));
  wrong += faults.length;
  for (const fault of faults.slice(0, SHOWN_FAULTS)) console.error(`${basename(folder)}: ${fault}`);
}
console.log(
  `TypeScript replayed ${count} calls; ${wrong} differ. ${inexact} more have an integer that no double holds.`,
);
process.exitCode = Number(wrong > 0 || count === 0);
