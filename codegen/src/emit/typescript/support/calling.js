// Makes a call with the official SDK.

import { dataOf, InvalidArgumentsError, InvalidOutputError } from "./errors.js";
import { errorOf, textsOf } from "./results.js";
import { INTERNALS } from "./tool.js";

/** Gives the tool's output, or the whole result if it has none. */
export async function call(client, declared, tool, args = {}, request = undefined) {
  const { meta, ...options } = request ?? {};
  const { parseInput, parseOutput } = tool[INTERNALS];
  // The arguments are sent as they are, so that the server's defaults apply.
  dataOf(parseInput(args), InvalidArgumentsError);
  // The SDK would check the output with Ajv, which refuses some valid ones.
  const { outputSchema: _, ...toolDefinition } = tool.definition;
  const params = { name: tool.name, arguments: args, ...(meta && { _meta: meta }) };
  const result = await client.callTool(params, { ...options, toolDefinition });
  if (result.isError) throw errorOf(result, declared);
  return parseOutput ? dataOf(parseOutput(outputOf(result)), InvalidOutputError) : result;
}

function outputOf(result) {
  try {
    // Before 2025-06-18, MCP had only the text.
    return result.structuredContent ?? JSON.parse(textsOf(result)[0]);
  } catch {
    throw new InvalidOutputError([
      { path: "$", code: "json", message: "the result has no structured content" },
    ]);
  }
}
