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
  const file = `Night-shift-ops-1.2.0-${process.platform}-${process.arch}.mcpb`;
  assert.equal(bundle.entry.packages[0].identifier, `${release}/${file}`);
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

test("the entry lists a bundle for each system that was packed into one folder", () => {
  const own = project();
  const windows = Buffer.alloc(0x48);
  windows.write("MZ");
  windows.writeUInt32LE(0x40, 0x3c);
  windows.writeUInt16LE(0x8664, 0x44);
  const mac = Buffer.from("cffaedfe0c000001", "hex");
  const listed = (program, ...flags) => {
    fs.writeFileSync(join(own, "program"), program);
    assert.equal(toolspec(own, "--server", "program", ...flags).status, 0);
    const { packages } = json(join(own, "dist/server.json"));
    return packages.map((it) => it.identifier.split("1.2.0-")[1]);
  };
  listed(windows);
  listed(mac);
  assert.deepEqual(listed(mac), ["darwin-arm64.mcpb", "win32-x64.mcpb"]);
  fs.rmSync(join(own, "dist/Night-shift-ops-1.2.0-win32-x64.mcpb"));
  assert.deepEqual(listed(mac), ["darwin-arm64.mcpb"]);
  listed(windows);
  assert.deepEqual(listed(mac, "--release-url", "https://github.com/a"), ["darwin-arm64.mcpb"]);
});

test("what would break a bundle or its entry gets a warning", () => {
  const own = project();
  const spec = `toolspec: 1
server: { version: latest }
env: { DATA: { description: A file., default: data/sign } }
tools:
  a: { description: A., command: [venv/python, scripts/cuont.py, --file=guide.md, "{env.DATA}"] }
  b: { description: B., command: [python3, -m, scripts.count, "*.py"] }
  c: { description: C., command: [python3, -m, report] }
  d: { description: D., command: [python3, -m, json.tool] }
`;
  fs.writeFileSync(join(own, "specs/ops.yaml"), spec);
  fs.writeFileSync(join(own, "report.py"), "");
  fs.mkdirSync(join(own, "venv"));
  fs.symlinkSync(process.execPath, join(own, "venv/python"));
  const flags = ["--namespace", "com.example", "--release-url", "https://example.com"];
  const { stderr } = toolspec(own, "--server", "guide.md", ...flags);
  assert.deepEqual(stderr.match(/^Packed.*/gm), ["Packed guide.md", "Packed report.py"]);
  const causes = [
    /neither a compiled program nor a script/,
    /names scripts, .*`--include`/,
    /names scripts\/cuont.py, .*no such file/,
    /names venv\/python, .*outside/,
    /default names data\/sign/,
    /github.com and gitlab.com/,
    /it is latest/,
  ];
  const warnings = stderr.match(/^warning: .*/gm);
  assert.equal(warnings.length, causes.length, stderr);
  for (const [index, cause] of causes.entries()) assert.match(warnings[index], cause);
});

test("including the whole project leaves out earlier bundles and Python's caches", () => {
  const own = project();
  fs.mkdirSync(join(own, "scripts/__pycache__"));
  fs.writeFileSync(join(own, "scripts/__pycache__/a.pyc"), "");
  for (const out of ["dist", "."]) {
    const flags = ["--server", "scripts/report.sh", "--include", ".", "--out", out];
    const [first, second] = [1, 2].map(() => toolspec(own, ...flags).stderr);
    assert.match(first, /Packed data\/sign/);
    assert.doesNotMatch(first, /pycache/);
    assert.equal(second, first);
  }
});

test("a mistake is named, and nothing is written", () => {
  const own = project();
  for (const [args, cause] of [
    [["--server", "gone"], /cannot read gone/],
    [["--include", "../common.yaml"], /cannot include \.\.\/common\.yaml/],
    [["--include", "gone"], /cannot include gone: there is no .*own\/gone/],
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
