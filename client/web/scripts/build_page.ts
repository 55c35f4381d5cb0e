// usage: build_page.ts FOLDER WASM...
// Writes the play page there as one file, its gzipped twin, the two headers that depend on it, and
// each build of the client core, gzipped, with their version.

import { createHash } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import { build, type Plugin } from "esbuild";

const BROWSERS = ["chrome104", "firefox115", "safari16.4"];
const NOTICE =
  "/* Sidestep (MIT), with protobuf-es by Buf Technologies (Apache-2.0 AND BSD-3-Clause), and Lua by Lua.org, PUC-Rio (MIT) */";

const source = (name: string) => fileURLToPath(new URL(`../page/${name}`, import.meta.url));
const digest = (text: string) => createHash("sha256").update(text).digest("base64");

const FETCH_THE_CORE: Plugin = {
  name: "fetch the core",
  setup: (it) =>
    it.onResolve({ filter: /\/core_bytes\.js$/ }, () => ({ path: source("core_bytes.ts") })),
};

async function bundle(name: string, coreVersion = ""): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [source(name)],
    bundle: true,
    minify: true,
    format: "esm",
    target: BROWSERS,
    write: false,
    banner: { js: NOTICE },
    define: { CORE_VERSION: JSON.stringify(coreVersion) },
    plugins: [FETCH_THE_CORE],
  });
  return outputFiles.map(({ text }) => text).join("");
}

function fill(html: string, endTag: string, content: string): string {
  if (!html.includes(`>${endTag}`)) throw new Error(`index.html has no empty ${endTag}`);
  return html.replace(endTag, () => content + endTag);
}

const [folder, ...cores] = process.argv.slice(2);
if (!folder) throw new Error("usage: build_page.ts FOLDER WASM...");
await mkdir(folder, { recursive: true });

const hash = createHash("sha256");
for (const core of cores) {
  const bytes = await readFile(core);
  hash.update(bytes);
  await writeFile(join(folder, `${basename(core)}.gz`), gzipSync(bytes, { level: 9 }));
}
const version = hash.digest("hex").slice(0, 16);
await writeFile(join(folder, "core_version.txt"), version);

const [style, script] = await Promise.all([bundle("page.css"), bundle("main.ts", version)]);
const template = await readFile(source("index.html"), "utf8");
const html = fill(fill(template, "</style>", style), "</script>", script);
const policy = [
  "default-src 'none'",
  `script-src 'sha256-${digest(script)}' 'wasm-unsafe-eval'`,
  `style-src 'sha256-${digest(style)}'`,
  "img-src data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'self'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
];

await writeFile(join(folder, "page.html"), html);
await writeFile(join(folder, "page.html.gz"), gzipSync(html, { level: 9 }));
await writeFile(join(folder, "policy.txt"), policy.join("; "));
await writeFile(join(folder, "etag.txt"), `W/"${digest(html)}"`);
