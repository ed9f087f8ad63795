// Answers calls on a server of the official SDK.

import { McpServer, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { answer } from "./answer.js";
import { isObject } from "./json.js";
import { nearest, quoted } from "./text.js";
import { INTERNALS } from "./tool.js";

/**
 * Adds the tools that have a handler in front of those that `server` has or gets.
 *
 * This is middleware, since `registerTool` words its own refusals, cannot take an old name without
 * listing it, and refuses a tool called `constructor`.
 */
export function serve(server, handlers, methods, settings) {
  const routes = routesOf(handlers, methods);
  const protocol = server instanceof McpServer ? server.server : server;
  if (!protocol.getCapabilities().tools) protocol.registerCapabilities({ tools: {} });

  protocol.use("tools/list", async (request, context, next) => {
    const page = await orIfNoHandler(next(request, context), () => ({ tools: [] }));
    const tools = new Set(request.params?.cursor === undefined ? routes.values() : []);
    const others = page.tools.filter((tool) => !routes.has(tool.name));
    return { ...page, tools: [...[...tools].map(({ tool }) => tool.definition), ...others] };
  });

  protocol.use("tools/call", (request, context, next) => {
    const { name, arguments: args } = request.params ?? {};
    if (!routes.has(name))
      return orIfNoHandler(next(request, context), () => unknownTool(name, routes));
    if (args !== undefined && args !== null && !isObject(args) && !settings.repair) {
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, "`arguments` must be an object");
    }
    return answer(routes.get(name), { name, args: args ?? {}, context }, settings);
  });

  if (server instanceof McpServer) {
    // The HTTP handler compares `x-mcp-header` arguments with the request's headers by this.
    const otherSchema = server.toolInputSchemaJson.bind(server);
    server.toolInputSchemaJson = (name) =>
      routes.get(name)?.tool.definition.inputSchema ?? otherSchema(name);
  }
}

/** A tool and its handler, by the tool's name and by each of its old ones. */
function routesOf(handlers, methods) {
  const routes = new Map();
  for (const [method, tool] of Object.entries(methods)) {
    if (handlers[method] !== undefined) {
      const route = { tool, handler: handlers[method].bind(handlers) };
      for (const name of [tool.name, ...(tool[INTERNALS].outdated.renamedFrom ?? [])])
        routes.set(name, route);
    } else if (Object.hasOwn(handlers, tool.name) && !Object.hasOwn(methods, tool.name)) {
      throw new TypeError(`the handler of ${tool.name} must be called ${method}`);
    }
  }
  return routes;
}

async function orIfNoHandler(answering, fallback) {
  try {
    return await answering;
  } catch (error) {
    if (error?.code !== ProtocolErrorCode.MethodNotFound) throw error;
    return fallback();
  }
}

function unknownTool(name, routes) {
  const meant = nearest(
    String(name),
    [...routes.values()].map(({ tool }) => tool.name),
  );
  const advice = meant === undefined ? "" : `, did you mean ${quoted(meant)}?`;
  throw new ProtocolError(
    ProtocolErrorCode.InvalidParams,
    `Unknown tool ${quoted(String(name))}${advice}`,
  );
}
