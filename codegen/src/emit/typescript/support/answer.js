// The steps of one call: old names and repair, scopes, the check, the handler, and its output's check.

import { isSpecType, ProtocolError } from "@modelcontextprotocol/server";
import { dataOf, InvalidArgumentsError, ToolError } from "./errors.js";
import { countValues, jsonFault } from "./json.js";
import { Uses } from "./outdated.js";
import { parser } from "./read.js";
import { issueText, refusalText, toIssue } from "./refusal.js";
import { repair } from "./repair.js";
import { failure } from "./results.js";
import { quoted } from "./text.js";
import { INTERNALS } from "./tool.js";

/** The most values and keys in a call's arguments. */
const MAX_VALUES = 2 ** 20;
/** The longest delay that `setTimeout` takes. */
const MAX_DELAY = 2 ** 31 - 1;

/** The result of a call. */
export async function answer({ tool, handler }, { name, args: sent, context }, settings) {
  const uses = new Uses(tool[INTERNALS].outdated.input);
  if (name !== tool.name) uses.toolRenamed(name, tool.name);
  let result;
  try {
    authorize(tool, context);
    const normal = normalized(tool, sent, uses, settings);
    logUses(tool, uses, settings.logger);
    if (uses.conflict) throw new InvalidArgumentsError([uses.conflict]);
    const args = dataOf(tool[INTERNALS].parseInput(normal), InvalidArgumentsError);
    const returned = await within(tool.timeout, context.mcpReq.signal, (signal) =>
      handler(args, { ...context, signal, progress: progressOf(context, signal) }),
    );
    result = success(tool, returned);
  } catch (error) {
    if (error instanceof ProtocolError || context.mcpReq.signal.aborted) throw error;
    result = failed(tool, error, settings);
  }
  return uses.repairs.length > 0
    ? { ...result, _meta: { ...result._meta, "toolspec/repairs": uses.repairs } }
    : result;
}

function authorize({ scopes }, context) {
  const held = context.http?.authInfo?.scopes;
  if (held && !scopes.every((scope) => held.includes(scope))) {
    throw new ToolError("insufficient_scope", `This tool needs the scopes: ${scopes.join(", ")}.`);
  }
}

function normalized(tool, sent, uses, settings) {
  if (countValues(sent, MAX_VALUES) > MAX_VALUES) {
    throw new InvalidArgumentsError([
      { path: "$", code: "json", message: `has more than ${MAX_VALUES} values` },
    ]);
  }
  if (jsonFault(sent)) return sent;
  const repaired = (args) => {
    const outcome = repair(tool[INTERNALS].shapes.input, args, settings.ignoreKeys);
    uses.repairs.push(...outcome.repairs);
    return outcome.repairs.length > 0 ? outcome.args : args;
  };
  const updated = uses.updated(sent);
  const first = settings.repair ? repaired(updated) : updated;
  if (first === updated || !tool[INTERNALS].outdated.input) return first;
  // Repair uncovers the old names in an object that was sent as a string.
  return repaired(uses.updated(first));
}

function logUses(tool, uses, logger) {
  if (tool[INTERNALS].outdated.deprecated) logger.warn(`${tool.name} is deprecated`);
  for (const field of uses.deprecated)
    logger.warn(`${tool.name}: the field ${quoted(field)} is deprecated`);
  for (const change of uses.repairs) logger.warn(`${tool.name}: ${issueText(change)}`);
}

/** What `work` gives, unless the call is cancelled or times out first. Its signal tells it of both. */
async function within(timeout, cancellation, work) {
  const controller = new AbortController();
  const { signal } = controller;
  const deadline = performance.now() + (timeout ?? Infinity);
  const cancel = () => controller.abort(cancellation.reason);
  let timer;
  const checkTime = () => {
    clearTimeout(timer);
    const left = deadline - performance.now();
    if (left > 0) {
      if (timeout !== undefined) timer = setTimeout(checkTime, Math.min(left, MAX_DELAY));
      return;
    }
    const limit = timeout < 1000 ? `${timeout}ms` : `${timeout / 1000}s`;
    controller.abort(
      new ToolError("timeout", `The call timed out after ${limit}.`, { retryable: true }),
    );
  };
  cancellation.throwIfAborted();
  cancellation.addEventListener("abort", cancel);
  try {
    const returned = await new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      checkTime();
      Promise.resolve(work(signal)).then(resolve, reject);
    });
    // No timer fires while a handler blocks the event loop.
    checkTime();
    signal.throwIfAborted();
    return returned;
  } finally {
    clearTimeout(timer);
    cancellation.removeEventListener("abort", cancel);
  }
}

function progressOf({ mcpReq }, signal) {
  const progressToken = mcpReq._meta?.progressToken;
  return async (progress, total, message) => {
    if (progressToken === undefined || signal.aborted) return;
    const params = { progressToken, progress, total, message };
    // A client that has gone must not fail a handler that did not wait for this.
    await mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
}

function success(tool, returned) {
  const { parseOutput } = tool[INTERNALS];
  if (!parseOutput) {
    const content = typeof returned === "string" ? [{ type: "text", text: returned }] : returned;
    if (!isSpecType.CallToolResult({ content: content ?? null })) {
      throw new TypeError("the handler gave neither a string nor a list of content blocks");
    }
    return { content };
  }
  // What is sent is checked too, since a default that was filled in can break a bound on its object.
  const structuredContent = checked(parseOutput, checked(parseOutput, returned));
  return {
    content: [{ type: "text", text: JSON.stringify(structuredContent) }],
    structuredContent,
  };
}

/** Reading an output back checks it, and drops what is not declared. */
function checked(parse, output) {
  const outcome = parse(output);
  if (outcome.faults)
    throw new TypeError(
      `the output breaks its spec:\n${refusalText(outcome.faults.map(toIssue), outcome.count)}`,
    );
  return outcome.data;
}

function failed(tool, error, { declared, logger }) {
  try {
    if (!(error instanceof ToolError)) throw error;
    const { Class, data = { kind: "any" } } = declared.get(error.code) ?? {};
    const shape = Class && error instanceof Class ? data : { kind: "any" };
    return failure(
      tool.name,
      error,
      error.data === undefined ? undefined : checked(parser(shape, "output"), error.data),
    );
  } catch (cause) {
    // Its text was not written for the client.
    const id = crypto.randomUUID();
    logger.error(`${tool.name} failed, id ${id}`, cause);
    return failure(
      tool.name,
      new ToolError("internal", `Internal error. The server's log has the details under id ${id}.`),
    );
  }
}
