// usage: inline_wasm.ts WASM OUTPUT
// As source, the predictor needs no loader and no bundler's setting, in a browser or in Node.

import { readFile, writeFile } from "node:fs/promises";

const [wasm, output] = process.argv.slice(2);
if (!wasm || !output) throw new Error("usage: inline_wasm.ts WASM OUTPUT");

const base64 = await readFile(wasm, "base64");
await writeFile(output, `export const PREDICTOR_BASE64: string = "${base64}";\n`);
