// Stands in for the reference server, as far as the clients in the manual need it.

import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { InvalidArgumentsError } from "@sets/ops";
import { createServer, type Handlers } from "@sets/ops/server";

const handlers: Handlers = {
  execCommand({ program, args, retries }) {
    if (program !== "echo" && program !== "uname") {
      throw new InvalidArgumentsError([
        { path: "$.program", code: "invalid", message: "is not allowed" },
      ]);
    }
    const stdout = `${args.join(" ") || "TypeScript"}\n`;
    return {
      outcome: { kind: "exited", code: 0 },
      stdout,
      stderr: "",
      truncated: false,
      attempts: retries + 1,
    };
  },
  searchLogs: () => ({ entries: [], skipped: [] }),
  summarizeLogs: () => Promise.reject(new Error("no client calls this")),
};

serveStdio(() => createServer(handlers));
