// From bytes to checked arguments: with Zod, or with Ajv when given a file of schemas by tool name.
// Reads `TOOL COUNT JSON`, parses the JSON that many times, and prints the value or `null`.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import Ajv from "ajv";
import { search, update } from "./schemas.mjs";

/** @typedef {(value: unknown) => unknown} Check Gives the value, or null if it is refused. */

/** @returns {Check} */
function ajv(/** @type {object} */ schema) {
  const validate = new Ajv({ useDefaults: true }).compile(schema);
  return (value) => (validate(value) ? value : null);
}

/** @returns {Check} */
function zod(/** @type {import("zod").ZodType} */ schema) {
  return (value) => schema.safeParse(value).data ?? null;
}

const schemas = process.argv[2] && JSON.parse(readFileSync(process.argv[2], "utf8"));
const checks = schemas
  ? { web_search: ajv(schemas.web_search), update_tickets: ajv(schemas.update_tickets) }
  : { web_search: zod(search), update_tickets: zod(update) };

for await (const line of createInterface({ input: process.stdin })) {
  const [tool, count] = line.split(" ", 2);
  const [check, json] = [checks[tool], Buffer.from(line.slice(`${tool} ${count} `.length))];
  let value;
  for (let left = Number(count); left > 0; left--) {
    value = check(JSON.parse(json.toString()));
  }
  console.log(JSON.stringify(value));
}
