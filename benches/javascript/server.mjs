// The benchmark's tools on the official TypeScript SDK.

import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";
import { search, update } from "./schemas.mjs";

/** @param {object} output */
function result(output) {
  return { content: [{ type: "text", text: JSON.stringify(output) }], structuredContent: output };
}

serveStdio(() => {
  const server = new McpServer({ name: "bench", version: "1" });
  server.registerTool(
    "web_search",
    { inputSchema: search, outputSchema: z.object({ titles: z.array(z.string()) }) },
    ({ keyword, limit }) => result({ titles: [`${keyword} ${limit}`] }),
  );
  server.registerTool(
    "update_tickets",
    { inputSchema: update, outputSchema: z.object({ hours: z.number() }) },
    ({ tickets }) => result({ hours: tickets.reduce((sum, ticket) => sum + ticket.hours, 0) }),
  );
  return server;
});
