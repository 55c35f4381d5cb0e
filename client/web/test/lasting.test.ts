import assert from "node:assert/strict";
import { after, test, type TestContext } from "node:test";

import type { BrowserContext, Page } from "playwright-core";

import { Lobby } from "../src/index.js";
import { launch, launchWithProfile, open, ownId, visit } from "./support/browser.js";
import { proxyTo } from "./support/proxy.js";
import { lastingFolder, lockStore, serveWithStore } from "./support/travel.js";

const browser = await launch();
after(() => browser.close());

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const linkOf = (page: Page) => Object.fromEntries(new URLSearchParams(page.url().split("#")[1]));
const seatOf = (page: Page) => page.evaluate(() => window.sidestep?.client.seat);

async function type(page: Page, line: string): Promise<void> {
  await page.getByLabel("Chat").fill(line);
  await page.keyboard.press("Enter");
}

async function isIn(page: Page, world: string, coins: number): Promise<void> {
  await page.locator("#room-state").getByText(world).waitFor();
  await page.locator("#own-state").getByText(String(coins), { exact: true }).waitFor();
}

async function earnOne(page: Page): Promise<void> {
  await isIn(page, "hub", 0);
  await type(page, "/earn");
  await isIn(page, "hub", 1);
}

/** One browser's tabs, which share `localStorage`. */
async function tabsOf(t: TestContext): Promise<BrowserContext> {
  const context = await browser.newContext();
  t.after(() => context.close());
  return context;
}

test("a player closes the browser, the server restarts, and they come back to their coins", async (t) => {
  const [server, profile] = [await serveWithStore(t), lastingFolder()];
  const first = await launchWithProfile(t, profile);
  await earnOne(await visit(t, first, `${server.url}/#name=Al`));
  await first.close();
  await server.stop("SIGTERM");
  await server.restart();

  const page = await visit(t, await launchWithProfile(t, profile), server.url);
  await press(page, "Play");
  await isIn(page, "hub", 1);
  assert.equal(await page.evaluate(() => window.sidestep?.client.entities.size), 1);
});

test("the page follows a transfer, and a reload or a later visit finds its way", async (t) => {
  const server = await serveWithStore(t);
  const proxy = await proxyTo(t, server.url);
  const tabs = await tabsOf(t);
  const page = await visit(t, tabs, `${proxy.url}/#name=Al`);
  await earnOne(page);
  await type(page, '/go {"world": "pit", "room": "deep"}');
  await isIn(page, "pit", 1);
  await page.locator("#log").getByText("Welcome to the pit").waitFor();
  assert.equal(await page.locator("#log li").count(), 1);
  assert.deepEqual(linkOf(page), { world: "pit", room: "deep", from: "hub" });
  await page.locator("#hint").getByText("jump").waitFor();
  await page.keyboard.down("KeyD");
  await page.waitForFunction(() => (window.sidestep?.client.self?.x ?? 0) > 100);

  const [id, link] = [await ownId(page), page.url()];
  await page.reload();
  await isIn(page, "pit", 1);
  assert.deepEqual([await ownId(page), page.url()], [id, link]);

  await page.close();
  const { rooms } = (await (await server.admin("GET", "rooms")).json()) as {
    rooms: { id: number; name: string }[];
  };
  const deep = rooms.find(({ name }) => name === "deep");
  assert.ok((await server.admin("POST", `rooms/${deep?.id}/close`)).ok);
  const later = await visit(t, tabs, link);
  await press(later, "Play");
  await isIn(later, "hub", 1);
  assert.equal(linkOf(later).from, undefined);
});

test("a transfer to another server goes to that server's page", async (t) => {
  const { url } = await serveWithStore(t);
  const proxy = await proxyTo(t, url);
  const seat = await new Lobby(url).reserve();
  // The server goes by `url`, and this seat says that it came from one that goes by the proxy's.
  seat.websocket_url = seat.websocket_url.replace(/^.*(?=\/v1)/, proxy.url);
  const page = await (await tabsOf(t)).newPage();
  await page.goto(`${proxy.url}/#seat=${encodeURIComponent(JSON.stringify(seat))}`);
  await earnOne(page);
  await type(page, '/go {"world": "pit", "room": "deep"}');
  await isIn(page, "pit", 1);
  assert.equal(page.url(), `${url}/#world=pit&room=deep&from=hub`);
});

test("a second tab takes over, and the first can take the player back or be someone else", async (t) => {
  const { url } = await serveWithStore(t);
  const tabs = await tabsOf(t);
  const first = await visit(t, tabs, `${url}/#name=Al`);
  await earnOne(first);
  const kept = await first.evaluate(() => JSON.stringify(localStorage));
  const second = await visit(t, tabs, `${url}/#name=Al`);
  await isIn(second, "hub", 1);
  await first.getByText("You have gone on playing in another window.").waitFor();

  await press(first, "Continue as Al");
  await isIn(first, "hub", 1);
  await press(second, "Play as someone else");
  await isIn(second, "hub", 0);
  for (const page of [first, second])
    await page.waitForFunction(() => window.sidestep?.client.entities.size === 2);
  assert.equal(await second.evaluate(() => JSON.stringify(localStorage)), kept);

  const other = await seatOf(second);
  await second.reload();
  await press(second, "Leave");
  await press(second, "Play");
  await isIn(second, "hub", 0);
  assert.equal((await seatOf(second))?.user_id, other?.user_id);
  assert.equal(await first.evaluate(() => window.sidestep?.client.status), "connected");
});

test("with storage blocked, the page keeps its guest for as long as it is open", async (t) => {
  const { url } = await serveWithStore(t);
  const tabs = await tabsOf(t);
  await tabs.addInitScript(`for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } })`);
  const page = await visit(t, tabs, `${url}/#name=Al`);
  await earnOne(page);
  await press(page, "Leave");
  await press(page, "Play");
  await isIn(page, "hub", 1);
});

test("the page says when the room is paused", async (t) => {
  const { url, folder } = await serveWithStore(t, { SIDESTEP_STORE_PAUSE_SECONDS: "1" });
  const page = await open(t, browser, `${url}/#name=Al`);
  await isIn(page, "hub", 0);
  const unlock = await lockStore(t, folder);
  await type(page, "/earn");
  const banner = page.getByText("Paused until the server can save the game.");
  await banner.waitFor();
  unlock();
  await banner.waitFor({ state: "hidden" });
  await isIn(page, "hub", 1);
});
