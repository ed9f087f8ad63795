// How MCP carries a failed call, in both directions.

import { InvalidArgumentsError, ToolError } from "./errors.js";
import { parser } from "./read.js";
import { fitting, refusalText } from "./refusal.js";

const ERROR = "toolspec/error";
const ISSUES = "toolspec/issues";

/**
 * The class of a declared error, and the shape of its data if it has any, by its code.
 *
 * @typedef {Map<string, { Class: typeof ToolError, data?: import("./shape.js").Shape }>} Declared
 */

/** The result that tells a client of an error. */
export function failure(toolName, error, data = error.data) {
  const _meta = {
    [ERROR]: { code: error.code, retryable: error.retryable, ...(data !== undefined && { data }) },
  };
  let text = error.message;
  if (error instanceof InvalidArgumentsError && error.issues.length > 0) {
    text = `Invalid arguments for ${toolName}:\n${refusalText(error.issues, error.issues.length + error.omitted)}`;
    _meta[ISSUES] = fitting(error.issues);
  }
  return { content: [{ type: "text", text }], isError: true, _meta };
}

/** The error that a failed result tells of. Any server may have sent it. */
export function errorOf(result, declared) {
  const message = textsOf(result).join("\n");
  const { code, retryable, data } = result._meta?.[ERROR] ?? {};
  if (code === "invalid_arguments") {
    const isIssue = (it) =>
      [it?.path, it?.code, it?.message].every((part) => typeof part === "string");
    return new InvalidArgumentsError([result._meta[ISSUES]].flat().filter(isIssue), { message });
  }
  const error =
    typed(declared.get(code), message, data) ??
    new ToolError(typeof code === "string" ? code : "unknown", message, { data });
  error.retryable = retryable === true;
  return error;
}

export function textsOf(result) {
  return (result.content ?? []).filter((block) => block.type === "text").map((block) => block.text);
}

/** The error in its own class, if the specs declare it and accept its data. */
function typed(declaration, message, sent) {
  if (!declaration?.data) return declaration && new declaration.Class(message);
  const { data } = parser(declaration.data, "output")(sent ?? {});
  return data && new declaration.Class(data, message);
}
