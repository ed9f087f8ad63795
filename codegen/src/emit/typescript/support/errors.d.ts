import type * as z from "zod";

/** One problem with a value. */
export interface Issue {
  /** A JSONPath to the value, or to the missing or unknown key: `$.a[0]['b c']`. */
  path: string;
  /** The JSON Schema keyword that failed, or `json` or `depth`. */
  code: string;
  /** What was expected and what came, on one line. */
  message: string;
}

/** The problems that a schema found, with the paths and codes that servers give. */
export declare function issues(error: z.ZodError): Issue[];

/** A tool failed. A handler throws it, and the client throws it again. */
export declare class ToolError extends Error {
  /** A stable name for the failure, such as `timeout` or `not_found`. */
  readonly code: string;
  /** Whether the same call may succeed later. */
  retryable: boolean;
  /** Details for programs, as JSON. */
  readonly data: unknown;
  /** The model reads the message. */
  constructor(
    code: string,
    message: string,
    options?: { retryable?: boolean; data?: unknown; cause?: unknown },
  );
}

/** The arguments were refused, by the spec or by the handler. */
export declare class InvalidArgumentsError extends ToolError {
  /** What is wrong, and where. */
  readonly issues: readonly Issue[];
  constructor(issues: readonly Issue[]);
}

/** The tool ran, but the server's answer does not fit the spec. */
export declare class InvalidOutputError extends ToolError {
  /** What is wrong, and where. */
  readonly issues: readonly Issue[];
  constructor(issues: readonly Issue[]);
}
