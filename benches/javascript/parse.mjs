// From a parsed value to checked arguments, with the generated package at a path, or with Zod
// `plain` or `compiled`. Reads `TOOL COUNT JSON`, checks that many times, and prints the value or `null`.

import { createInterface } from "node:readline";
import * as zod from "./schemas.mjs";

const contender = process.argv[2];
const byHand = {
  plain: { web_search: zod.searchArgs, update_tickets: zod.updateArgs },
  compiled: { web_search: zod.search, update_tickets: zod.update },
}[contender];
const tools = byHand ? undefined : (await import(contender)).TOOLS;

for await (const line of createInterface({ input: process.stdin })) {
  const [tool, count] = line.split(" ", 2);
  const schema = byHand?.[tool] ?? tools[tool].input;
  const sent = JSON.parse(line.slice(`${tool} ${count} `.length));
  let value;
  for (let left = Number(count); left > 0; left--) {
    value = schema.safeParse(sent).data ?? null;
  }
  console.log(JSON.stringify(value));
}
