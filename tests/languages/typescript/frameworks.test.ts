// A tool's schema in each agent framework, with a model that is scripted to make a bad call and a good one.

import assert from "node:assert/strict";
import { test } from "node:test";
import { AIMessage } from "@langchain/core/messages";
import { tool as langChainTool } from "@langchain/core/tools";
import { convertToOpenAITool } from "@langchain/core/utils/function_calling";
import { McpServer } from "@modelcontextprotocol/server";
import * as agents from "@openai/agents-core";
import { TOOLS } from "@sets/ops";
import * as ai from "ai";
import { MockLanguageModelV3 } from "ai/test";
import * as z from "zod";
import { INFO, inMemory } from "./support.ts";

type Schema = { [keyword: string]: unknown };
type Shown = { name?: unknown; description?: unknown; schema: unknown };

/** The published keywords that a framework must pass on. It may arrange them in its own way. */
const KEYWORDS =
  /^(?:description|enum|const|pattern|format|m(?:in|ax)(?:imum|Length|Items)|exclusiveM\w+)$/;

/** Each such keyword and its value, after the names of the fields that lead to it. */
function facts(schema: unknown, root = schema, place = ""): string[] {
  return Object.entries(schema as Schema).flatMap(([keyword, value]) => {
    const inside = (it: unknown, name = "") => facts(it, root, place + name);
    if (keyword === "properties")
      return Object.entries(value as Schema).flatMap(([name, it]) => inside(it, `.${name}`));
    if (keyword === "anyOf" || keyword === "oneOf")
      return (value as unknown[]).flatMap((it) => inside(it));
    if (keyword === "items") return inside(value, "[]");
    return KEYWORDS.test(keyword) ? [`${place} ${keyword} ${JSON.stringify(value)}`] : [];
  });
}

const CASES = [
  {
    tool: TOOLS.exec_command,
    bad: { program: "ls", args: ["\0"] },
    good: { program: "ls", retries: 3 },
  },
  {
    tool: TOOLS.search_logs,
    bad: { since: "2026-02-30T00:00:00Z" },
    good: { since: "2026-02-28t00:00:00z" },
  },
];

for (const { tool: contract, bad, good } of CASES) {
  const { name, description, inputSchema } = contract.definition;
  const input = contract.input as typeof TOOLS.exec_command.input;

  /** `drive` gives the tool to a framework, makes the calls, and tells what the model was shown. */
  const framework = (
    title: string,
    drive: (run: (args: unknown) => string, t: test.TestContext) => Promise<Shown>,
  ) =>
    test(`${title} shows ${name} as published, and runs only the good call`, async (t) => {
      const ran: unknown[] = [];
      const shown = await drive((args) => String(ran.push(args)), t);
      assert.deepEqual([shown.name, shown.description], [name, description]);
      assert.ok(facts(inputSchema).length > 8);
      assert.deepEqual(new Set(facts(shown.schema)), new Set(facts(inputSchema)));
      assert.deepEqual(ran, [input.parse(good)]);
    });

  framework("the Vercel AI SDK", async (execute) => {
    const model = new MockLanguageModelV3({
      doGenerate: {
        content: [bad, good].map((it, at) => ({
          type: "tool-call",
          toolCallId: `${at}`,
          toolName: name,
          input: JSON.stringify(it),
        })),
        finishReason: { unified: "tool-calls", raw: undefined },
        usage: {
          inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
          outputTokens: { total: 0, text: 0, reasoning: 0 },
        },
        warnings: [],
      },
    });
    await ai.generateText({
      model,
      prompt: "Go.",
      tools: { [name]: ai.tool({ description, inputSchema: input, execute }) },
    });
    const [sent] = model.doGenerateCalls[0]?.tools ?? [];
    assert.ok(sent?.type === "function");
    return { ...sent, schema: sent.inputSchema };
  });

  framework("LangChain.js", async (run) => {
    const tool = langChainTool(run, { name, description, schema: input });
    const reply = new AIMessage({
      tool_calls: [bad, good].map((args, at) => ({ type: "tool_call", id: `${at}`, name, args })),
    });
    for (const call of reply.tool_calls ?? []) await tool.invoke(call).catch(String);
    const sent = convertToOpenAITool(tool).function;
    assert.deepEqual((sent.parameters as Schema).required, inputSchema.required);
    return { ...sent, schema: sent.parameters };
  });

  framework("the OpenAI Agents SDK", async (execute) => {
    const requests: agents.ModelRequest[] = [];
    const replies: agents.AgentOutputItem[][] = [
      [bad, good].map((it, at) => ({
        type: "function_call",
        callId: `${at}`,
        name,
        arguments: JSON.stringify(it),
      })),
      [
        {
          type: "message",
          role: "assistant",
          status: "completed",
          content: [{ type: "output_text", text: "Done." }],
        },
      ],
    ];
    const model: agents.Model = {
      getResponse: async (request) => ({
        usage: new agents.Usage(),
        output: replies[requests.push(request) - 1] ?? [],
      }),
      getStreamedResponse: () => assert.fail("nothing streams"),
    };
    // Given Zod with an optional field, this SDK drops every constraint. The manual says what to give it.
    const hasOptional = Object.values(input.shape).some((it) => it instanceof z.ZodOptional);
    const standard = { "~standard": input["~standard"] };
    const tools = [
      hasOptional
        ? agents.tool({ name, description, parameters: standard, execute })
        : agents.tool({ name, description, parameters: input, execute }),
    ];
    agents.setTracingDisabled(true);
    await new agents.Runner({ tracingDisabled: true }).run(
      new agents.Agent({ name: "team", model, tools }),
      "Go.",
    );
    const [sent] = requests[0]?.tools ?? [];
    assert.ok(sent?.type === "function");
    return { ...sent, schema: sent.parameters };
  });

  framework("registerTool", async (run, t) => {
    const server = new McpServer(INFO);
    server.registerTool(name, { description, inputSchema: input }, (args) => ({
      content: [{ type: "text", text: run(args) }],
    }));
    const client = await inMemory(t, server);
    for (const args of [bad, good]) await client.callTool({ name, arguments: args });
    const [sent] = (await client.listTools()).tools;
    return { ...sent, schema: sent?.inputSchema };
  });
}
