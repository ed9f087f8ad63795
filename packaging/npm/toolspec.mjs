#!/usr/bin/env node
// Runs the `toolspec` program that the package holds for this system.

import { spawn } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { constants } from "node:os";
import { fileURLToPath } from "node:url";

const programs = new URL("programs/", import.meta.url);
const system = `${process.platform}-${process.arch}`;
const file = process.platform === "win32" ? "toolspec.exe" : "toolspec";
const program = fileURLToPath(new URL(`${system}/${file}`, programs));

if (!existsSync(program)) {
  const others = readdirSync(programs).join(", ");
  console.error(`error: this package has no toolspec for ${system}, only for ${others}`);
  process.exit(2);
}

const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
// A client stops a server by a signal to the process that it started, which is this one. On Windows
// the console has told the child too, and `kill` would leave it no grace period.
for (const signal of /** @type {const} */ (["SIGHUP", "SIGINT", "SIGTERM"])) {
  process.on(signal, () => process.platform === "win32" || child.kill(signal));
}
child.on("error", (error) => {
  const need = process.platform === "linux" ? "; it needs glibc 2.28 or later" : "";
  console.error(`error: cannot start ${program}: ${error.message}${need}`);
  process.exit(2);
});
child.on("exit", (status, signal) => {
  process.exit(signal ? 128 + constants.signals[signal] : status);
});
