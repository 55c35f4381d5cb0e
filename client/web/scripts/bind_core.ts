// usage: bind_core.ts HEADER WASM OUTPUT
// Writes the client core as TypeScript: its header's constants, structs and calls, and the module
// itself. As source, that needs no loader and no bundler's setting, in a browser or in Node.

import { readFile, writeFile } from "node:fs/promises";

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

const [headerPath, wasm, output] = process.argv.slice(2);
if (!headerPath || !wasm || !output) throw new Error("usage: bind_core.ts HEADER WASM OUTPUT");

const header = (await readFile(headerPath, "utf8")).replace(/\/\/.*/g, "");
const each = (pattern: RegExp, bind: (first: string, second: string) => string) =>
  Array.from(header.matchAll(pattern), ([, first = "", second = ""]) => bind(first, second));
const lines = [
  ...each(/SIDESTEP_(\w+) = (\d+)/g, (name, value) => `export const ${name} = ${value};`),
  ...each(/struct (\w+) \{(.*?)\}/gs, bindStruct),
  `export type Call = ${each(/sidestep_client_(\w+)\(/g, (name) => `"${name}"`).join(" | ")};`,
  `export const CORE_BASE64: string = "${await readFile(wasm, "base64")}";`,
];
await writeFile(output, `${lines.join("\n")}\n`);
