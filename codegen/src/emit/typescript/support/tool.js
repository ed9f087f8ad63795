// A tool, for code that finds it by name.

import { parser } from "./read.js";
import { schemaOf } from "./zod.js";

/** Makes an entry of `TOOLS`. `input` and `output` are shapes, and `definition` is JSON text. */
export function tool({ name, input, output, definition, timeout, scopes = [], outdated = {} }) {
  return {
    name,
    input: schemaOf(input, "input"),
    output: output && schemaOf(output, "output"),
    timeout,
    scopes,
    get definition() {
      return JSON.parse(definition);
    },
    [INTERNALS]: {
      shapes: { input, output },
      outdated,
      parseInput: parser(input, "input"),
      parseOutput: output && parser(output, "output"),
    },
  };
}

/** The key of what only the client and the server need. */
export const INTERNALS = /* @__PURE__ */ Symbol("internals");
