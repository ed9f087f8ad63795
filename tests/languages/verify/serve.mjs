// Answers every call from ./outputs.json, or with a text: node serve.mjs PACKAGE_FOLDER

import { readFileSync } from "node:fs";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const { createServer } = await import(`${process.argv[2]}/server.js`);
const outputs = JSON.parse(readFileSync("outputs.json", "utf8"));

function get(_, method) {
  const output = outputs[method.toLowerCase().replaceAll("_", "")];
  return () => (output ? JSON.parse(output.json) : "done");
}

serveStdio(() => createServer(new Proxy({}, { get })));
