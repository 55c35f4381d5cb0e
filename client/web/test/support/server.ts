import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { tiledMap } from "./tiled_map.js";

export const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));
export const PROGRAM = process.env.TEST_PROGRAM ?? join(ROOT, "build/bin/sidestep");
const ADMIN_TOKEN = "token";
const PATIENT_SESSIONS = Object.fromEntries(
  ["SEAT", "TIMEOUT", "GRACE"].map((name) => [`SIDESTEP_SESSIONS_${name}_SECONDS`, "600"]),
);

/** It only stops a hang. */
export const PATIENCE_MS = 90_000;

export async function eventually<Value>(
  what: string,
  find: () => Value | false | undefined,
): Promise<Value> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const found = find();
    if (found !== false && found !== undefined) return found;
    assert.ok(Date.now() < deadline, `gave up waiting until ${what}`);
    await sleep(10);
  }
}

export async function tempFolder(test: TestContext): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "sidestep-web-"));
  test.after(() => rm(folder, { recursive: true }));
  return folder;
}

export interface Game {
  /** See `tiledMap`. */
  picture: string;
  script?: string;
  /** More lines for the world's table. */
  settings?: string;
  variables?: Record<string, string>;
}

export interface Server {
  url: string;
  admin(method: string, route: string): Promise<Response>;
  stop(signal: NodeJS.Signals): Promise<unknown>;
}

/** The real program on free ports of loopback, hosting one world named "test", until the test ends. */
export async function serve(test: TestContext, game: Game): Promise<Server> {
  const folder = await tempFolder(test);
  const settings = [
    "[worlds.test]",
    'map = "test.tmx"',
    game.script ? 'script = "test.lua"' : "",
    game.settings ?? "",
  ];
  await writeFile(join(folder, "test.toml"), settings.join("\n"));
  await writeFile(join(folder, "test.tmx"), tiledMap(game.picture));
  await writeFile(join(folder, "test.lua"), game.script ?? "");
  return run(test, [join(folder, "test.toml")], game.variables);
}

/** The same, with these arguments after `serve`. With none it hosts the built-in worlds. */
export function run(
  test: TestContext,
  args: string[] = [],
  variables: Game["variables"] = {},
  port = "0",
): Promise<Server> {
  const flags = ["--host", "127.0.0.1", "--port", port, "--admin-port", "0"];
  return start(test, ["serve", ...args, ...flags], variables);
}

/** The same, for any command that serves. */
export async function start(
  test: TestContext,
  args: string[],
  variables: Game["variables"] = {},
): Promise<Server> {
  const server = spawn(PROGRAM, args, {
    env: {
      SIDESTEP_ADMIN_TOKEN: ADMIN_TOKEN,
      SIDESTEP_WORKERS: "1",
      ...PATIENT_SESSIONS,
      ...variables,
    },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(server, "exit");
  const stop = (signal: NodeJS.Signals) => {
    server.kill(signal);
    return exited;
  };
  test.after(() => stop("SIGKILL"));
  let log = "";
  server.stderr.on("data", (bytes: Buffer) => (log += bytes.toString()));
  const address = (role: string) =>
    eventually(`the server is ${role}`, () => {
      assert.equal(server.exitCode, null, log);
      return new RegExp(`${role} on (http://127\\.0\\.0\\.1:\\d+)`).exec(log)?.[1];
    });

  const [url, adminUrl] = [await address("serving"), await address("admin")];
  const headers = { Authorization: `Bearer ${ADMIN_TOKEN}` };
  return {
    url,
    admin: (method, route) => fetch(`${adminUrl}/v1/admin/${route}`, { method, headers }),
    stop,
  };
}
