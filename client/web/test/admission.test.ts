import assert from "node:assert/strict";
import { after, test } from "node:test";

import type { Page } from "playwright-core";

import { launch, open, ownId } from "./support/browser.js";
import { join } from "./support/clients.js";
import { YARD } from "./support/pictures.js";
import { serve } from "./support/server.js";

const SCRIPT = `
local function password(options) return type(options) == "table" and options.password or nil end
return {
  on_start = function(room, options) room.data.password = password(options) end,
  may_join = function(room, request)
    if password(request.options) ~= room.data.password then return false, "<b>Wrong</b> word" end
  end,
  on_join = function(room, player, data, options) player.private.side = options and options.side end,
  on_message = function(room, player, name, value)
    if name == "kick" then player:kick(value) end
    if name == "close" then room:close(value) end
    if name == "lock" then room.locked, room.metadata.map = true, value end
  end,
}`;

const browser = await launch();
after(() => browser.close());

const press = (page: Page, name: string) => page.getByRole("button", { name }).click();
const seatOf = (page: Page) => page.evaluate(() => window.sidestep?.client.seat);
const told = (page: Page, words: string) => page.getByRole("alert").getByText(words).waitFor();

test("a private room is joined by its link or its code, and its password is in neither", async (t) => {
  const { url } = await serve(t, { picture: YARD, script: SCRIPT });
  const host = await open(t, browser, url, { permissions: ["clipboard-read", "clipboard-write"] });
  await host.getByText("Private rooms").click();
  await host.getByLabel("Password").fill("sesame");
  await press(host, "New room");
  const id = await ownId(host);
  const code = (await seatOf(host))?.room ?? "";
  await press(host, "Invite");
  await host.getByText(`Its code is ${code}.`).waitFor();
  const link = await host.evaluate(() => navigator.clipboard.readText());
  assert.equal(link, `${url}/#world=test&code=${code}`);
  await host.reload();
  assert.equal(await ownId(host), id, "a reload needs no password");

  const friend = await open(t, browser, link);
  await press(friend, "Play");
  await told(friend, "The game did not let you in: <b>Wrong</b> word");
  await friend.getByLabel("Password").fill("sesame");
  await friend.keyboard.press("Enter");
  await ownId(friend);
  assert.equal((await seatOf(friend))?.room, code);

  await press(friend, "Leave");
  await friend.getByLabel("Room code").fill("NOSUCH22");
  await press(friend, "Join by code");
  await told(friend, "That room is not open.");
  await friend.getByLabel("Room code").fill(` ${code.toLowerCase()} `);
  await press(friend, "Join by code");
  await friend.waitForFunction(() => window.sidestep?.client.status === "connected");
  assert.equal((await seatOf(friend))?.room, code);
});

test("a link's code opens no room, and its options leave the address", async (t) => {
  const { url } = await serve(t, { picture: YARD, script: SCRIPT });
  const options = encodeURIComponent('{"side": "north"}');
  const page = await open(t, browser, `${url}/#code=NOSUCH22&options=${options}`);
  await page.getByText("You are invited to NOSUCH22.").waitFor();
  assert.equal(page.url(), `${url}/#code=NOSUCH22`);
  await press(page, "Play");
  await told(page, "That room is not open.");
  await press(page, "Play");
  await page.locator("#own-state", { hasText: "sidenorth" }).waitFor();
  assert.equal(page.url(), `${url}/#world=test&room=test-1`);

  await page.goto(`${url}/#name=Bo&options={`);
  await told(page, "This link is damaged.");
});

test("a kick and a closing are told with their reasons, and end the stay", async (t) => {
  const { url } = await serve(t, { picture: YARD, script: SCRIPT });
  const page = await open(t, browser, url);
  const joins: unknown[] = [];
  page.on("request", (it) => it.url().endsWith("/v1/join") && joins.push(it.postDataJSON()));
  const long = "é".repeat(120);
  for (const [name, reason, words] of [
    ["kick", "<i>No</i> cheating", "You were removed from the game: <i>No</i> cheating"],
    ["kick", null, "You were removed from the game."],
    ["close", long, `The room has been closed: ${long}`],
  ] as const) {
    await press(page, "Play");
    await page.getByText("Connected").waitFor();
    await page.evaluate((it) => window.sidestep?.client.send(it.name, it.reason), { name, reason });
    await told(page, words);
  }
  assert.equal(joins.length, 3);
  assert.doesNotMatch(JSON.stringify(joins), /resume/);
});

test("a locked room is listed with its metadata, and can only be watched", async (t) => {
  const { url } = await serve(t, { picture: YARD, script: SCRIPT, settings: "chat = false" });
  (await join(t, url)).send("lock", "<u>docks</u>");
  const page = await open(t, browser, url);
  await page.getByRole("radio", { name: "test-1 map <u>docks</u> 1 playing, locked" }).check();
  await press(page, "Play");
  await told(page, "That room is locked.");
  await press(page, "Watch");
  await page.getByText("Watching").waitFor();
  assert.equal((await seatOf(page))?.room, "test-1");

  assert.ok(await page.getByLabel("Chat").isHidden(), "the world has no chat");
  assert.doesNotMatch(await page.locator("#hint").innerText(), /chat/);
});
