// Why a value was refused, in under 4 KB whatever the value was.

import { byteLength, ends, jsonPath, line } from "./text.js";

/** The most issues that a refusal lists. */
export const MAX_ISSUES = 20;
const MAX_TEXT = 3700;
const MAX_MESSAGE = 700;
const MAX_SHOWN_PATH = 240;

/**
 * One problem, with the keys and indexes that lead to it.
 *
 * @typedef {{ steps: (string | number)[], code: string, message: string }} Fault
 */

/** A fault as users and clients get it. */
export function toIssue({ steps, code, message }) {
  return { path: jsonPath(steps), code, message: line(message, MAX_MESSAGE) };
}

/** An issue on one line. */
export function issueText({ path, message }) {
  return `${ends(path, MAX_SHOWN_PATH)}: ${message}`;
}

/** As many of the first issues as fit. */
export function fitting(issues) {
  let length = 0;
  return issues.slice(0, MAX_ISSUES).filter((issue) => {
    length += byteLength(`- ${issueText(issue)}\n`);
    return length <= MAX_TEXT;
  });
}

/** What stands for the issues that are not listed. */
export function omittedText(count) {
  return `and ${count} more problem${count === 1 ? "" : "s"}`;
}

/** A list with a line for each issue that fits, out of `total`. */
export function refusalText(issues, total) {
  const lines = fitting(issues).map(issueText);
  if (total > lines.length) lines.push(omittedText(total - lines.length));
  return lines.map((text) => `- ${text}`).join("\n");
}
