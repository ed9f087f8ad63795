// What must compile, and what must not. Nothing runs this file.

import {
  Backoff,
  ExecCommandArgs,
  type ExecCommandArgsInput,
  type ExecCommandOutput,
  type Outcome,
  TOOLS,
} from "@sets/ops";
import type { ToolClient } from "@sets/ops/client";
import { createServer, type Handlers, register } from "@sets/ops/server";
import { NoSuchTicketError } from "@sets/outdated";
import type * as z from "zod";

type Same<A, B> = [A, B] extends [B, A] ? true : false;

export const inferred: [
  Same<z.output<typeof ExecCommandArgs>, ExecCommandArgs>,
  Same<z.input<typeof ExecCommandArgs>, ExecCommandArgsInput>,
  Same<z.output<typeof TOOLS.exec_command.output>, ExecCommandOutput>,
  Same<ExecCommandArgs["retries"], number>,
  Same<ExecCommandArgsInput["retries"], number | undefined>,
  Same<NoSuchTicketError["data"]["nearest"], number[]>,
] = [true, true, true, true, true, true];

export function narrows(outcome: Outcome): number {
  // @ts-expect-error: only one member has it
  outcome.code;
  return outcome.kind === "exited" ? outcome.code : 0;
}

export function derives(): number {
  Backoff.options[0].shape.delay_ms.parse(1).toFixed();
  // @ts-expect-error: there is no such field
  ExecCommandArgs.shape.command;
  // @ts-expect-error: there is no such tool
  TOOLS.exec;
  // @ts-expect-error: the error needs its data
  new NoSuchTicketError({});
  return ExecCommandArgs.pick({ retries: true }).parse({}).retries;
}

export async function calls(client: ToolClient): Promise<string> {
  await client.summarizeLogs();
  // @ts-expect-error: a required field is missing
  await client.execCommand({});
  // @ts-expect-error: a field has the wrong type
  await client.execCommand({ program: "ls", retries: "2" });
  // @ts-expect-error: a field is unknown
  await client.execCommand({ program: "ls", retry: 2 });
  // @ts-expect-error: the member has other fields
  await client.execCommand({ program: "ls", backoff: { kind: "fixed", initial_ms: 1 } });
  // @ts-expect-error: the value is not listed
  await client.searchLogs({ level: "loud" });
  return (await client.execCommand({ program: "ls" })).stdout;
}

export function serves(all: Handlers): void {
  const { searchLogs, ...others } = all;
  register(createServer(all), { searchLogs });
  // @ts-expect-error: a handler is missing
  createServer(others);
  // @ts-expect-error: the output lacks a field
  register(createServer(all), { searchLogs: () => ({ entries: [] }) });
  // @ts-expect-error: there is no such tool
  register(createServer(all), { searchLog: searchLogs });
}
