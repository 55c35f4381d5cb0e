// usage: bench_predicted.ts
// What a predicted script costs a browser: the time for a snapshot with the tutorial's rules, and
// the bytes that Lua adds. docs/performance.md has the method.

import { copyFile, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { BASE64 as WITH_LUA } from "../src/generated/core_lua_wasm.js";
import { BASE64 as WITHOUT_LUA } from "../src/generated/core_wasm.js";
import { recordPlay, repeatIn } from "../test/support/replay_in_browser.js";
import { ROOT } from "../test/support/server.js";

const [TICKS, ROUNDS] = [3000, 5];
/** With the inputs that wait at the server, this keeps the client six ahead. */
const ROUND_TRIP_MS = 150;

const tutorial = await readFile(join(ROOT, "docs/tutorial.md"), "utf8");
const blocks = (language: string) =>
  Array.from(tutorial.matchAll(/```(\w+)\n(.*?)```/gs), ([, tag, code = ""]) => ({ tag, code }))
    .filter(({ tag }) => tag === language)
    .map(({ code }) => code);
const [predicted = "", ...script] = blocks("lua").slice(0, -1);

const folder = await mkdtemp(join(tmpdir(), "sidestep-bench-"));
await copyFile(join(ROOT, "docs/tutorial/hunt.tmx"), join(folder, "hunt.tmx"));
await writeFile(join(folder, "hunt.toml"), blocks("toml").join(""));
await writeFile(join(folder, "hunt.lua"), script.join(""));
await writeFile(join(folder, "predicted.lua"), predicted);
const transcript = await recordPlay(join(folder, "hunt.toml"), TICKS, ROUND_TRIP_MS);
await rm(folder, { recursive: true });

console.log(`Inputs replayed for each snapshot: ${/replayed (.*)/.exec(transcript)?.[1] ?? ""}`);
for (const browser of ["Chromium", "Firefox"] as const) {
  const outcomes = await repeatIn(browser, Array<string>(ROUNDS).fill(transcript));
  if (outcomes.some((it) => it.firstDifference !== "" || !it.isScriptRunning)) {
    throw new Error(`${browser} did not run the script as the native core did`);
  }
  const times = outcomes.map((it) => (it.receivingMs / it.snapshots).toFixed(3));
  console.log(`${browser}, ms for a snapshot, by round: ${times.join(" ")}`);
}

const kilobytes = (base64: string) => Buffer.byteLength(base64, "base64") / 1000;
const [plain, whole] = [kilobytes(WITHOUT_LUA), kilobytes(WITH_LUA)];
console.log(
  `The core, gzipped: ${plain.toFixed(0)} KB. Lua adds ${(whole - plain).toFixed(0)} KB.`,
);
