// usage: bind_core.ts HEADER FOLDER WASM...
// Writes the client core there as TypeScript: its header's constants, structs and calls, and each
// build of it. As source, those need no loader and no bundler's setting, in a browser or in Node.
// They are gzipped first, since base64 compresses badly.

import { readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";

/** How to read each C type in wasm32, where a field is aligned to its own size. */
const TYPES: Partial<Record<string, { getter: string; size: number }>> = {
  double: { getter: "getFloat64", size: 8 },
  int32_t: { getter: "getInt32", size: 4 },
  uint32_t: { getter: "getUint32", size: 4 },
};

const alignUp = (offset: number, size: number) => Math.ceil(offset / size) * size;
const camelCase = (name: string) => name.replace(/_(.)/g, (_, it: string) => it.toUpperCase());

function bindStruct(name: string, body: string): string {
  let [offset, alignment] = [0, 1];
  const fields = Array.from(body.matchAll(/\s*([^;]*) (\w+);/g), ([, cType = "", field = ""]) => {
    const type = TYPES[cType.endsWith("*") ? "uint32_t" : cType];
    if (!type) throw new Error(`${name}.${field} has a type that bind_core.ts cannot read`);
    const at = alignUp(offset, type.size);
    [offset, alignment] = [at + type.size, Math.max(alignment, type.size)];
    return `${camelCase(field)}: memory.${type.getter}(at + ${at}, true)`;
  });
  const read = `(memory: DataView, at: number) => ({ ${fields.join(", ")} })`;
  return `export const ${name} = { size: ${alignUp(offset, alignment)}, read: ${read} };
export type ${name} = ReturnType<typeof ${name}.read>;`;
}

const [headerPath, folder, ...modules] = process.argv.slice(2);
if (!headerPath || !folder) throw new Error("usage: bind_core.ts HEADER FOLDER WASM...");

const header = (await readFile(headerPath, "utf8")).replace(/\/\/.*/g, "");
const each = (pattern: RegExp, bind: (first: string, second: string) => string) =>
  Array.from(header.matchAll(pattern), ([, first = "", second = ""]) => bind(first, second));
const lines = [
  ...each(/SIDESTEP_(\w+) = (\d+)/g, (name, value) => `export const ${name} = ${value};`),
  ...each(/struct (\w+) \{(.*?)\}/gs, bindStruct),
  `export type Call = ${each(/sidestep_client_(\w+)\(/g, (name) => `"${name}"`).join(" | ")};`,
];
await writeFile(join(folder, "core.ts"), `${lines.join("\n")}\n`);
for (const module of modules) {
  const gzipped = gzipSync(await readFile(module), { level: 9 });
  const source = `export const BASE64: string = "${gzipped.toString("base64")}";\n`;
  await writeFile(join(folder, basename(module).replace(".wasm", "_wasm.ts")), source);
}
