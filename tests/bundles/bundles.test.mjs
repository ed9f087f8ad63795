import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import Ajv from "ajv";

const { CHECKOUT, SCRATCH, SCHEMAS } = process.env;
const json = (path) => JSON.parse(fs.readFileSync(path, "utf8"));

const SPEC = `toolspec: 1
imports: ../../common.yaml
server: { name: "Night shift/ops", version: 1.2.0, instructions: "${"Reports ".repeat(20)}" }
env:
  TOKEN: { description: The key., secret: true }
  REGION: { description: Where., default: eu }
  PREFIX: { description: Not a host's variable., default: "\${HOME}" }
  NOTE: { description: Anything., optional: true }
tools:
  report:
    description: Report.
    input: { name: Name }
    command:
      run: [./report.sh, --, "{name}", .env]
      dir: scripts
      env: { A: "{env.TOKEN}", B: "{env.REGION}", C: "{env.PREFIX}", D: "{env.NOTE}" }
  hidden: { private: true, command: [date] }
resources:
  guide: { uri: "docs://guide", file: ../guide.md }
`;

function project() {
  const folder = fs.mkdtempSync(join(SCRATCH, "project "));
  const files = {
    "common.yaml": "toolspec: 1\ntypes: { Name: { type: string, minLength: 2 } }\n",
    "own/specs/ops.yaml": SPEC,
    "own/guide.md": "Read me.",
    "own/scripts/report.sh": '#!/bin/sh\necho "$2 $A $B $C $D. $(cat ../data/sign)"\n',
    "own/scripts/.env": "KEY=mine",
    "own/data/sign": "Bye",
    "own/data/.hidden": "",
  };
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), text, { mode: name.endsWith(".sh") ? 0o755 : 0o644 });
  }
  return join(folder, "own");
}

const toolspec = (cwd, ...args) =>
  spawnSync(join(SCRATCH, "toolspec"), ["package", ...args], { cwd, encoding: "utf8" });

/** Packs, has both files judged, and unpacks. */
function packaged(cwd, ...args) {
  const out = fs.mkdtempSync(join(SCRATCH, "out "));
  const { status, stderr } = toolspec(cwd, "--out", out, ...args);
  assert.equal(status, 0, stderr);

  const entry = json(join(out, "server.json"));
  const schema = json(join(SCHEMAS, `${entry.$schema.split("/").at(-2)}.json`));
  assert.equal(schema.$id, entry.$schema);
  const ajv = new Ajv({ strict: false, validateFormats: false });
  assert.ok(ajv.validate(schema, entry), ajv.errorsText());

  const [{ identifier, fileSha256 }] = entry.packages;
  const bundle = join(out, identifier.split("/").at(-1));
  assert.equal(createHash("sha256").update(fs.readFileSync(bundle)).digest("hex"), fileSha256);
  const folder = join(out, "unpacked");
  execFileSync("mcpb", ["unpack", bundle, folder]);
  execFileSync("mcpb", ["validate", join(folder, "manifest.json")]);
  return { entry, folder, manifest: json(join(folder, "manifest.json")), stderr };
}

const configured = ({ manifest, folder }, userConfig) =>
  getMcpConfigForManifest({
    manifest,
    extensionPath: folder,
    systemDirs: { HOME: "/home/user" },
    userConfig,
    pathSeparator: "/",
  });

async function connected(t, bundle, userConfig = {}) {
  const client = new Client({ name: "host", version: "1" });
  const config = await configured(bundle, userConfig);
  await client.connect(new StdioClientTransport({ ...config, cwd: "/", stderr: "ignore" }));
  t.after(() => client.close());
  const { tools } = await client.listTools();
  assert.deepEqual(
    bundle.manifest.tools,
    tools.map(({ name, description }) => ({ name, description })),
  );
  return client;
}

test("a bundle of specs serves once its project is gone", async (t) => {
  const own = project();
  const release = "https://github.com/example/ops/releases/download/v1.2.0";
  const flags = ["--namespace", "io.github.example", "--release-url", `${release}/`];
  const bundle = packaged(own, "--include", "data", ...flags);
  fs.rmSync(dirname(own), { recursive: true });

  assert.equal(bundle.entry.name, "io.github.example/Night-shift-ops");
  assert.equal(bundle.entry.packages[0].identifier, `${release}/Night-shift-ops-1.2.0.mcpb`);
  assert.deepEqual(bundle.stderr.match(/^warning.*/gm), [
    "warning: a command names scripts/.env, which is not in the bundle; `--include` adds it",
  ]);
  const files = fs.readdirSync(bundle.folder, { recursive: true });
  assert.deepEqual(
    files.filter((it) => it.includes("/.")),
    [],
  );
  assert.deepEqual(bundle.manifest.compatibility, { platforms: [process.platform] });

  const { TOKEN, REGION } = bundle.manifest.user_config;
  assert.deepEqual([TOKEN.required, TOKEN.sensitive, TOKEN.description], [true, true, "The key."]);
  assert.deepEqual([REGION.required, REGION.sensitive, REGION.default], [false, false, "eu"]);
  assert.deepEqual(bundle.entry.packages[0].environmentVariables.slice(0, 2), [
    { name: "TOKEN", isRequired: true, isSecret: true, description: "The key." },
    { name: "REGION", isRequired: false, isSecret: false, description: "Where.", default: "eu" },
  ]);
  assert.equal(await configured(bundle, {}), undefined);

  const client = await connected(t, bundle, { TOKEN: "a-long-secret" });
  const report = (name) => client.callTool({ name: "report", arguments: { name } });
  assert.match((await report("Ada")).content[0].text, /^Ada \S+ eu \$\{HOME\} \. Bye/);
  assert.equal((await report("A")).isError, true);
  const { contents } = await client.readResource({ uri: "docs://guide" });
  assert.equal(contents[0].text, "Read me.");
});

test("a bundle of a compiled server serves", async (t) => {
  const bundle = packaged(CHECKOUT, "--server", join(SCRATCH, "ops-server"));
  assert.match(bundle.stderr, /server.json holds a placeholder/);
  assert.deepEqual(fs.readdirSync(bundle.folder).sort(), ["manifest.json", "server"]);
  const client = await connected(t, bundle);
  const call = { name: "exec_command", arguments: { program: "echo", args: ["hello"] } };
  assert.equal((await client.callTool(call)).structuredContent.stdout, "hello\n");
});

test("a server's file says which system it is for, and gives the same bundle twice", () => {
  const own = project();
  fs.writeFileSync(join(own, "server.exe"), "MZ");
  const [first, second] = [1, 2].map(() => packaged(own, "--server", "server.exe"));
  assert.deepEqual(first.entry, second.entry);
  assert.deepEqual(first.manifest.compatibility.platforms, ["win32"]);
  assert.equal(first.manifest.server.entry_point, "server/Night-shift-ops.exe");
  assert.deepEqual(first.manifest.server.mcp_config.args.slice(0, 2), ["serve", "--dir"]);
});

test("a mistake is named, and nothing is written", () => {
  const own = project();
  for (const [args, cause] of [
    [["--server", "gone"], /cannot read gone/],
    [["--include", "../common.yaml"], /cannot include \.\.\/common\.yaml/],
    [["--namespace", "a/b"], /domain name in reverse/],
    [["--release-url", "http://example.com"], /https/],
    [["nowhere"], /cannot find specs/],
  ]) {
    const { status, stderr } = toolspec(own, ...args);
    assert.equal(status, 2, stderr);
    assert.match(stderr, cause);
  }
  fs.appendFileSync(join(own, "specs/ops.yaml"), "tool: {}\n");
  assert.equal(toolspec(own).status, 1);
  assert.ok(!fs.existsSync(join(own, "dist")));
});
