import assert from "node:assert/strict";
import type { ServerResponse } from "node:http";
import { after, test, type TestContext } from "node:test";

import type { Page } from "playwright-core";

import { Client, Lobby, type Seat } from "../src/index.js";
import { launch, open, ownId } from "./support/browser.js";
import { join } from "./support/clients.js";
import { YARD } from "./support/pictures.js";
import { proxyTo, refusal } from "./support/proxy.js";
import { eventually, serve } from "./support/server.js";

const browser = await launch();
after(() => browser.close());

async function playing(t: TestContext) {
  const server = await serve(t, { picture: YARD });
  const proxy = await proxyTo(t, server.url);
  const page = await open(t, browser, `${proxy.url}/#name=Al`);
  return { server, proxy, page, id: await ownId(page) };
}

/** Waits until the page is connected, and checks that it is that player, with no twin beside it. */
async function isBackAs(page: Page, id: number): Promise<void> {
  await page.getByText("Connected", { exact: true }).waitFor();
  assert.equal(await ownId(page), id);
  assert.deepEqual(
    await page.evaluate(() => [...(window.sidestep?.client.entities.keys() ?? [])]),
    [id],
  );
}

async function seatOf(page: Page): Promise<Seat> {
  return (await page.evaluate(() => window.sidestep?.client.seat)) ?? assert.fail("no seat");
}

test("a second reload during the first keeps the player", async (t) => {
  const { proxy, page, id } = await playing(t);
  const asked = proxy.intercept("/v1/join", () => undefined);
  await page.reload();
  await asked;
  await page.reload();
  await isBackAs(page, id);
});

test("no failure of the first request after a reload loses the player", async (t) => {
  const { proxy, page, id } = await playing(t);
  const failures: Parameters<typeof proxy.intercept>[1][] = [
    (answer) => answer.writeHead(200, { "Content-Length": 99 }).write("{", () => answer.destroy()),
    (answer) => answer.writeHead(502).end("Bad Gateway"),
    refusal(503, "some_new_code"),
    refusal(429, "some_new_code"),
    () => undefined,
  ];
  for (const failure of failures) {
    const asked = proxy.intercept("/v1/join", failure);
    await page.reload();
    await asked;
    await isBackAs(page, id);
  }

  void proxy.intercept("/v1/join", refusal(403, "some_new_code"));
  await page.reload();
  await page.getByRole("button", { name: "Continue as Al" }).click();
  await isBackAs(page, id);
});

test("a link that fits the tab's player keeps them, even before they have first entered", async (t) => {
  const server = await serve(t, { picture: YARD });
  const proxy = await proxyTo(t, server.url);
  const [world] = await new Lobby(server.url).worlds();
  const asked = proxy.intercept(`/v1/maps/${world?.map ?? ""}`, () => undefined);
  const page = await open(t, browser, `${proxy.url}/#name=Al`);
  await asked;
  await page.reload();
  const id = await ownId(page);
  assert.equal((await seatOf(page)).player, 1);

  for (const url of [`${page.url()}&debug`, `${proxy.url}/#name=Al`]) {
    await Promise.all([page.waitForEvent("load"), page.goto(url)]);
    await isBackAs(page, id);
  }
});

test("requests that hang do not hold up the return", async (t) => {
  const { proxy, page, id } = await playing(t);
  proxy.hang();
  await page.getByText("Reconnecting…").waitFor();
  // A browser has six connections to a host, so by now it has had to give some up.
  await eventually("it has tried again and again", () => proxy.swallowed >= 7);
  proxy.mend();
  await isBackAs(page, id);
});

test("a hang during the first connection does not lose the seat", async (t) => {
  const { url } = await serve(t, { picture: YARD });
  const proxy = await proxyTo(t, url);
  const lobby = new Lobby(url);
  const hangs = {
    map: () => undefined,
    socket: (answer: ServerResponse, map: Uint8Array) => {
      answer.end(map);
      proxy.hang();
      void eventually("the socket has gone into the hang", () => proxy.swallowed > 0).then(() =>
        proxy.mend(),
      );
    },
  };
  for (const [step, hang] of Object.entries(hangs)) {
    await t.test(step, async () => {
      const seat = await lobby.reserve();
      const map = await lobby.map(seat.map);
      void proxy.intercept(`/v1/maps/${seat.map}`, (answer) => hang(answer, map));
      const client = await Client.connect(proxy.url, seat);
      assert.equal(client.seat.player, seat.player);
      client.leave();
    });
  }
});

test("a duplicate of the tab asks before it takes the player, and the first can take them back", async (t) => {
  const { page, id } = await playing(t);
  const stored = await page.evaluate(() => JSON.stringify(Object.entries(sessionStorage)));
  const twin = await open(t, browser, new URL("healthz", page.url()).href);
  await twin.evaluate(`for (const [key, value] of ${stored}) sessionStorage.setItem(key, value)`);
  await twin.goto(page.url());
  await twin.getByText("You may still be playing in another window.").waitFor();
  assert.equal(await page.evaluate(() => window.sidestep?.client.status), "connected");

  await twin.getByRole("button", { name: "Continue as Al" }).click();
  await isBackAs(twin, id);
  await page.getByRole("button", { name: "Continue as Al" }).click();
  await isBackAs(page, id);

  await twin.getByRole("button", { name: "Start over" }).click();
  await twin.getByRole("button", { name: "Play" }).click();
  await twin.waitForFunction(() => window.sidestep?.client.entities.size === 2);
});

test("a secret that the server refuses is forgotten", async (t) => {
  const { server, page } = await playing(t);
  const { resume } = await seatOf(page);
  (await join(t, server.url, { resume })).leave();
  await page.getByRole("button", { name: "Continue as Al" }).waitFor();
  await page.reload();
  await page.getByText("You were away too long").waitFor();
  assert.ok(!(await page.evaluate(() => JSON.stringify(sessionStorage))).includes(resume));
});
