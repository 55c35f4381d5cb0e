import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import { YARD } from "./support/pictures.js";
import { ROOT, serve, tempFolder } from "./support/server.js";

const PACKAGE = join(ROOT, "client/web");

test("the packed package installs elsewhere, and the manual's example plays with it", async (t) => {
  const cwd = await tempFolder(t);
  const run = async (program: string, ...words: string[]) =>
    (await promisify(execFile)(program, words, { cwd })).stdout;
  const npm = (...words: string[]) =>
    run("npm", ...words, "--offline", "--ignore-scripts", "--cache=cache");

  // What it says that it needs is packed too, so that no registry is asked.
  const manifest = await readFile(join(PACKAGE, "package.json"), "utf8");
  const { dependencies } = JSON.parse(manifest) as { dependencies: object };
  const needed = Object.keys(dependencies).map((name) => join(PACKAGE, "node_modules", name));
  const tarballs = (await npm("pack", "--silent", PACKAGE, ...needed)).trim().split("\n");
  await writeFile(join(cwd, "package.json"), '{ "type": "module" }');
  await npm("install", "--no-audit", ...tarballs.map((name) => `./${name}`));

  const manual = await readFile(join(ROOT, "docs/web-client.md"), "utf8");
  const example = /```js\n(.*?)```/s.exec(manual)?.[1] ?? "";
  const { url } = await serve(t, { picture: YARD });
  await writeFile(join(cwd, "example.ts"), example.replace("http://127.0.0.1:7777", url));
  const strictly = ["--strict", "--module", "nodenext", "--target", "es2022", "example.ts"];
  await run(process.execPath, join(PACKAGE, "node_modules/typescript/bin/tsc"), ...strictly);

  const output = await run(process.execPath, "example.js");
  const walked = /^Ada: hello\nwalked to column (\d), row 3\n$/.exec(output);
  assert.ok(walked && Number(walked[1]) >= 3, output);
});
