// Playwright cannot drive Debian's Firefox. So each browser is only started on a page, which posts
// its results back.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import { build } from "esbuild";

import { PROGRAM } from "./server.js";
import type { Outcome } from "./transcript.js";

const PATIENCE_MS = 600_000;

export const BROWSERS = {
  Chromium: (profile: string) => [
    process.env.CHROMIUM ?? "chromium",
    ...["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"],
    ...["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", `--user-data-dir=${profile}`],
  ],
  Firefox: (profile: string) => [
    process.env.FIREFOX ?? "firefox-esr",
    ...["--headless", "--no-remote", "--profile", profile],
  ],
};

const FIREFOX_SETTINGS = `
  user_pref("network.dns.disabled", true);
  user_pref("dom.max_script_run_time", 0);`;

const PAGE = `
  import { repeat } from "./transcript.js";
  const outcomes = [];
  try {
    for (const transcript of await (await fetch("transcripts")).json()) {
      outcomes.push(await repeat(transcript));
    }
    await fetch("outcomes", { method: "POST", body: JSON.stringify(outcomes) });
  } catch (error) {
    await fetch("error", { method: "POST", body: error + "\\n" + error.stack });
  }`;

/** Plays the game natively, and gives the transcript. */
export async function recordPlay(config: string, ticks: number, roundTripMs: number) {
  const words = [config, String(ticks), String(roundTripMs)];
  const program = join(dirname(PROGRAM), "record_play");
  return (await promisify(execFile)(program, words, { maxBuffer: 1 << 28 })).stdout;
}

export async function repeatIn(
  browser: keyof typeof BROWSERS,
  transcripts: string[],
): Promise<Outcome[]> {
  const { outputFiles } = await build({
    stdin: { contents: PAGE, resolveDir: dirname(fileURLToPath(import.meta.url)) },
    ...{ bundle: true, format: "esm", write: false },
  });
  const files: Partial<Record<string, [string, string]>> = {
    "/": ["text/html", '<script type="module" src="page.js"></script>'],
    "/page.js": ["text/javascript", outputFiles[0]?.text ?? ""],
    "/transcripts": ["application/json", JSON.stringify(transcripts)],
  };
  const site = createServer((request, response) => {
    if (request.method === "POST") {
      void text(request).then((body) => {
        if (request.url === "/outcomes") site.emit("outcomes", body);
        else site.emit("error", new Error(body));
      });
    }
    const [type, body] = files[request.url ?? ""] ?? ["text/plain", ""];
    // Only a page that is isolated gets a fine clock.
    response.writeHead(200, {
      "Content-Type": type,
      "Cross-Origin-Opener-Policy": "same-origin",
      "Cross-Origin-Embedder-Policy": "require-corp",
    });
    response.end(body);
  });
  await once(site.listen(0, "127.0.0.1"), "listening");

  const profile = await mkdtemp(join(tmpdir(), "sidestep-browser-"));
  await writeFile(join(profile, "user.js"), FIREFOX_SETTINGS);
  const [program = "", ...flags] = BROWSERS[browser](profile);
  const url = `http://127.0.0.1:${(site.address() as AddressInfo).port}/`;
  const env = { ...process.env, HOME: profile };
  const child = spawn(program, [...flags, url], { stdio: "ignore", detached: true, env });
  child.on("error", (error) => site.emit("error", error));
  try {
    const [body] = (await once(site, "outcomes", { signal: AbortSignal.timeout(PATIENCE_MS) })) as [
      string,
    ];
    return JSON.parse(body) as Outcome[];
  } finally {
    if (child.pid !== undefined && child.exitCode === null) {
      process.kill(-child.pid, "SIGKILL");
      await once(child, "exit");
    }
    site.close().closeAllConnections();
    await rm(profile, { recursive: true, maxRetries: 10 });
  }
}
