// Packs the `toolspec` command for npm: `pack.mjs PROGRAMS OUT`.
//
// PROGRAMS has a folder for each system, named as Node names it, such as `linux-x64/toolspec` and
// `win32-x64/toolspec.exe`. All go in one package, so that it installs from a file or a URL, with no
// registry and no install script.

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const [programs, out] = process.argv.slice(2);
if (!programs || !out) throw new Error("usage: pack.mjs PROGRAMS OUT");

const root = join(import.meta.dirname, "../..");
const metadata = execFileSync("cargo", ["metadata", "--format-version=1", "--no-deps"], {
  cwd: root,
  encoding: "utf8",
});
/** @type {Record<string, string>[]} */
const crates = JSON.parse(metadata).packages;
const { version, description, license } = crates.find((it) => it.name === "toolspec-cli") ?? {};

const folder = fs.mkdtempSync(join(tmpdir(), "toolspec-npm-"));
try {
  const manifest = {
    name: "toolspec",
    version,
    description,
    license,
    bin: { toolspec: "toolspec.mjs" },
    engines: { node: ">=20" },
  };
  fs.writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  fs.cpSync(join(import.meta.dirname, "toolspec.mjs"), join(folder, "toolspec.mjs"));
  for (const name of ["README.md", "LICENSE-APACHE", "LICENSE-MIT"]) {
    fs.cpSync(join(root, name), join(folder, name));
  }
  const copies = join(folder, "programs");
  fs.cpSync(programs, copies, { recursive: true, dereference: true });
  // A program loses its mode on the way from one CI job to another.
  for (const path of fs.readdirSync(copies, { recursive: true, encoding: "utf8" })) {
    fs.chmodSync(join(copies, path), 0o755);
  }
  fs.mkdirSync(out, { recursive: true });
  const pack = ["pack", "--silent", "--pack-destination", resolve(out)];
  execFileSync("npm", pack, { cwd: folder, stdio: "inherit" });
} finally {
  fs.rmSync(folder, { recursive: true });
}
