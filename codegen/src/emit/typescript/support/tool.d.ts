import type * as z from "zod";

/** A JSON Schema document for an object. */
export interface ObjectSchema {
  type: "object";
  [keyword: string]: unknown;
}

/** What `tools/list` publishes for a tool. */
export interface Definition {
  name: string;
  title?: string;
  description: string;
  inputSchema: ObjectSchema;
  outputSchema?: ObjectSchema;
  annotations?: {
    title?: string;
    readOnlyHint?: boolean;
    destructiveHint?: boolean;
    idempotentHint?: boolean;
    openWorldHint?: boolean;
  };
  icons?: { src: string; mimeType?: string; sizes?: string[]; theme?: "light" | "dark" }[];
  _meta?: { [key: string]: unknown };
}

/** One tool's contract. */
export interface Tool<
  Input extends z.ZodType = z.ZodType,
  Output extends z.ZodType | undefined = z.ZodType | undefined,
> {
  /** Its name on the wire. */
  readonly name: string;
  /** The schema of its arguments. */
  readonly input: Input;
  /** The schema of its output, if it has one. Unknown keys are ignored. */
  readonly output: Output;
  /** What `tools/list` publishes for it. Each read gives a copy. */
  readonly definition: Definition;
  /** The milliseconds for which its handler may run. */
  readonly timeout: number | undefined;
  /** The OAuth scopes that a caller over HTTP must hold. */
  readonly scopes: readonly string[];
}
