import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";

import { launch, open, ownId } from "./support/browser.js";
import { join as joinAs } from "./support/clients.js";
import { proxyTo } from "./support/proxy.js";
import { ROOT, run, start, tempFolder } from "./support/server.js";

const browser = await launch();
after(() => browser.close());

test("a page rides out a drain and a crash as the same player", async (t) => {
  const flags = ["--data-dir", await tempFolder(t)];
  const variables = { SIDESTEP_DRAIN_SECONDS: "0" };
  let server = await run(t, flags, variables);
  const page = await open(t, browser, `${server.url}/#name=Al`);
  const id = await ownId(page);

  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    await server.stop(signal);
    await page.getByText("Reconnecting…").waitFor();
    server = await run(t, flags, variables, new URL(server.url).port);
    await page.getByText("Connected", { exact: true }).waitFor();
    assert.equal(await ownId(page), id);
  }
  await server.stop("SIGKILL"); // Before its folder goes.
});

test("a page outwaits a long stop, and takes its player back", async (t) => {
  const flags = ["--data-dir", await tempFolder(t)];
  const variables = { SIDESTEP_DRAIN_SECONDS: "0" };
  let server = await run(t, flags, variables);
  const page = await open(t, browser, `${server.url}/#name=Al`);
  const id = await ownId(page);

  await server.stop("SIGTERM");
  await page.getByText("Reconnecting…").waitFor();
  await page.evaluate(`{
    const now = performance.now.bind(performance);
    performance.now = () => now() + 31000;
  }; 0`);
  await page.getByRole("button", { name: "Continue as Al" }).waitFor();
  assert.equal(await page.getByRole("alert").textContent(), "The server cannot be reached.");

  server = await run(t, flags, variables, new URL(server.url).port);
  await page.getByText("Connected", { exact: true }).waitFor();
  assert.equal(await page.evaluate(() => window.sidestep?.client.self?.id), id);
  assert.ok(await page.locator("#offer").isHidden());
  await server.stop("SIGKILL");
});

test("a page watches a recorded match to its end, and from its start after a reload", async (t) => {
  const journal = join(ROOT, "tests/server/journal/v1/town.journal");
  const { url } = await start(t, ["replay", journal, "--serve", "--port", "0", "--from", "600"]);
  const page = await open(t, browser, `${url}/#name=Al`);
  await page.getByText("Watching").waitFor();
  const hint = (await page.locator("#hint").textContent()) ?? "";
  assert.match(hint, /look around/);
  assert.doesNotMatch(hint, /walk|attack/);
  await page.waitForFunction(() => window.sidestep?.frame.entities.some(({ name }) => name));
  await page.getByText("The recording ends here.").waitFor();
  assert.equal(await page.locator("#log .tag").count(), 0, "the server is no spectator");

  // It would not start again by itself while somebody else is watching.
  await joinAs(t, url, { spectator: true });
  await page.reload();
  await page.getByText("Watching a recording").waitFor();
  await page.getByText("The recording ends here.").waitFor();
});

test("a replay outlasts a second quick reload and a failed request, until it is left", async (t) => {
  const journal = join(ROOT, "tests/server/journal/v1/town.journal");
  const { url } = await start(t, ["replay", journal, "--serve", "--port", "0"]);
  const proxy = await proxyTo(t, url);
  const page = await open(t, browser, `${proxy.url}/#watch`);
  const isWatching = async () => {
    await page.locator("#hud:visible, #door:visible").waitFor();
    return page.locator("#hud").isVisible();
  };
  assert.ok(await isWatching());

  const asked = proxy.intercept("/v1/join", () => undefined);
  await page.reload();
  await asked;
  await page.reload();
  assert.ok(await isWatching(), "after two reloads");

  void proxy.intercept("/v1/join", (answer) => answer.writeHead(502).end("Bad Gateway"));
  await page.reload();
  assert.ok(await isWatching(), "after a failed request");

  await page.getByRole("button", { name: "Leave" }).click();
  await page.locator("#door").waitFor();
  await page.reload();
  assert.ok(!(await isWatching()), "after leaving");
});
