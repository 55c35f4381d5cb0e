// @ts-check
// usage: node replay.mjs WASM CALLS
// Makes the recorded calls of the predictor, and prints its world's hash after each input.
import { readFileSync } from "node:fs";
import { argv, stdout } from "node:process";

const [wasmPath = "", callsPath = ""] = argv.slice(2);
const abort = () => {
  throw new Error("the module aborted");
};
const { instance } = await WebAssembly.instantiate(readFileSync(wasmPath), {
  wasi_snapshot_preview1: { fd_close: abort, fd_seek: abort, fd_write: abort },
});
const memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);

/** @type {(name: string, ...numbers: number[]) => number} */
const call = (name, ...numbers) => /** @type {Function} */ (instance.exports[name])(...numbers);

call("_initialize");
const buffer = call("sidestep_alloc", 1 << 20);

/** @type {(word: string) => number[]} */
function argumentsOf(word) {
  if (!word.startsWith("x")) return [Number(word)];
  const bytes = Buffer.from(word.slice(1), "hex");
  new Uint8Array(memory.buffer).set(bytes, buffer);
  return [buffer, bytes.length];
}

let predictor = 0;
const hashes = [];
for (const line of readFileSync(callsPath, "utf8").trim().split("\n")) {
  const [name, ...words] = line.split(" ");
  const numbers = words.flatMap(argumentsOf);
  if (name === "new") predictor = call("sidestep_predictor_new", ...numbers);
  else if (call(`sidestep_predictor_${name}`, predictor, ...numbers) === 0) throw new Error(line);
  if (predictor === 0) throw new Error("the rules were refused");
  if (name === "input") {
    hashes.push(BigInt.asUintN(64, BigInt(call("sidestep_predictor_hash", predictor))));
  }
}
stdout.write(`${hashes.join("\n")}\n`);
