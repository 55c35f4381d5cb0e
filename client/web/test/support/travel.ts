import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, type TestContext } from "node:test";

import { type Game, ROOT, run } from "./server.js";

const GAME = `${ROOT}/tests/e2e/travel_game/game.toml`;

// It goes last, when no server or browser is writing in it.
const scratch = mkdtempSync(join(tmpdir(), "sidestep-travel-"));
after(() => rmSync(scratch, { recursive: true, maxRetries: 3 }));

export function lastingFolder(): string {
  return mkdtempSync(join(scratch, "it-"));
}

/** A server with a store. `restart` starts it again on the same port and folder, once it has stopped. */
export async function serveWithStore(t: TestContext, variables?: Game["variables"], game = [GAME]) {
  const folder = lastingFolder();
  const args = [...game, "--data-dir", folder];
  const server = await run(t, args, variables);
  return { ...server, folder, restart: () => run(t, args, variables, new URL(server.url).port) };
}

/** Holds the write lock of that data folder's store, until what it returns is called. */
export async function lockStore(t: TestContext, folder: string): Promise<() => void> {
  const script = `import sqlite3, sys
store = sqlite3.connect(sys.argv[1], timeout=60)
store.execute("BEGIN IMMEDIATE")
print("locked", flush=True)
sys.stdin.read()`;
  const holder = spawn("/usr/bin/python3", ["-c", script, join(folder, "sidestep.db")], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  t.after(() => holder.kill());
  await once(holder.stdout, "data");
  return () => holder.stdin.end();
}
