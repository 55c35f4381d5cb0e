// The page is built with this in place of src/core_bytes.ts, since its policy lets in no script.

import { download } from "../src/net/lobby.js";
import { withTimeout } from "../src/net/timeout.js";
import { lobby } from "./link.js";

/** scripts/build_page.ts defines it. */
declare const CORE_VERSION: string;

const SILENCE_MS = 10_000;

export async function coreBytes(withLua: boolean): Promise<Uint8Array<ArrayBuffer>> {
  const name = `${CORE_VERSION}-${withLua ? "core_lua" : "core"}.wasm.gz`;
  const url = new URL(`cores/${name}`, lobby.url);
  const { ok, status, body } = await withTimeout(SILENCE_MS, undefined, (signal, progress) =>
    download(url, { signal }, progress),
  );
  if (!ok) throw new Error(`${url.href} answered ${status}`);
  return body;
}
