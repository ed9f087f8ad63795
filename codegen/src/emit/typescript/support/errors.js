// How a value is refused, and how a call fails.

import { refusalText, toIssue } from "./refusal.js";

export class ToolError extends Error {
  name = "ToolError";

  /**
   * @param {string} code
   * @param {string} message
   * @param {ErrorOptions & { retryable?: boolean, data?: unknown }} options
   */
  constructor(code, message, { retryable = false, data, ...options } = {}) {
    super(message, options);
    this.code = code;
    this.retryable = retryable;
    this.data = data;
  }
}

export class InvalidArgumentsError extends ToolError {
  name = "InvalidArgumentsError";

  constructor(
    issues,
    { omitted = 0, message = refusalText(issues, issues.length + omitted) } = {},
  ) {
    super("invalid_arguments", message);
    this.issues = issues;
    this.omitted = omitted;
  }
}

export class InvalidOutputError extends ToolError {
  name = "InvalidOutputError";

  constructor(issues, { omitted = 0 } = {}) {
    super("invalid_output", refusalText(issues, issues.length + omitted));
    this.issues = issues;
  }
}

export function issues(error) {
  const fault = ({ path, code, message, params }) => ({
    steps: path,
    code: params?.keyword ?? code,
    message,
  });
  return error.issues.map(fault).map(toIssue);
}

/** The `data` of what a parser gave. If it gave faults, throws an error of this class. */
export function dataOf({ data, faults, count }, Refusal) {
  if (faults) throw new Refusal(faults.map(toIssue), { omitted: count - faults.length });
  return data;
}
