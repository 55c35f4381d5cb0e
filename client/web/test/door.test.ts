import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";

import { explain } from "../page/ui/words.js";
import { hasCode } from "../src/error.js";
import { Disconnect_Reason } from "../src/generated/game_pb.js";
import { Lobby, SidestepError } from "../src/index.js";
import { launch, open, ownId, SIDEWAYS, walk } from "./support/browser.js";
import { join } from "./support/clients.js";
import { YARD } from "./support/pictures.js";
import { proxyTo, refusal } from "./support/proxy.js";
import { ROOT, run, serve } from "./support/server.js";

const browser = await launch();
after(() => browser.close());

test("no code of the server's reaches a player in the server's words", async () => {
  const causes = await readFile(`${ROOT}/server/core/refusal.cpp`, "utf8");
  const refusals = Array.from(causes.matchAll(/\{"(\w+)", (\d+)\}/g));
  assert.ok(refusals.length > 10);
  const message = "over limits.frame_bytes on the WebSocket";
  const errors = [
    ...refusals.map(
      ([, code = "", it]) => new SidestepError(code, message, { status: Number(it) }),
    ),
    ...Object.keys(Disconnect_Reason).map((it) => new SidestepError(it.toLowerCase(), message)),
    ...["denied", "constructor"].map((code) => new SidestepError(code, message)),
    new TypeError(message),
  ];
  // These three carry the script's words to the player.
  const isScripts = (error: Error) =>
    ["refused", "kicked", "room_closed"].some((code) => hasCode(error, code));
  for (const error of errors.filter((it) => !isScripts(it))) {
    assert.match(explain(error), /^[A-Z][A-Za-z ,.':]+\.$/);
    assert.doesNotMatch(explain(error), /\.\w|socket/i);
  }
});

test("an invitation to a full room says so, and offers the other rooms", async (t) => {
  const { url } = await serve(t, { picture: YARD, settings: "max_players = 2" });
  for (const room of ["ours", "ours", undefined]) await join(t, url, { room });
  const proxy = await proxyTo(t, url);
  const page = await open(t, browser, `${proxy.url}/#world=test&room=ours`);

  void proxy.intercept("/v1/join", refusal(429, "some_new_code"));
  await page.getByRole("button", { name: "Play" }).click();
  assert.match((await page.getByRole("alert").textContent()) ?? "", /^Too many are playing from/);
  assert.ok(await page.getByRole("radio", { name: "ours" }).isChecked());

  await page.getByRole("button", { name: "Play" }).click();
  await page.getByText("That room is full.").waitFor();
  await page.getByRole("radio", { name: "test-1 1 playing" }).check();
  await page.getByRole("button", { name: "Play" }).click();
  await ownId(page);
  assert.equal(await page.evaluate(() => window.sidestep?.client.seat.room), "test-1");
});

test("the count at the door is of those whom one would meet", async (t) => {
  const { url } = await serve(t, { picture: YARD, settings: "max_players = 2" });
  for (const room of ["ours", undefined, undefined]) await join(t, url, { room });
  const page = await open(t, browser, url);
  assert.equal(await page.locator(".world small").textContent(), "top-down");
  await join(t, url);
  await page.getByText("1 playing").waitFor();
  await page.getByRole("button", { name: "Play" }).click();
  await page.waitForFunction(() => window.sidestep?.client.entities.size === 2);
});

test("the count at the door leaves out a listed room that Play does not lead to", async (t) => {
  const { url } = await serve(t, { picture: YARD, settings: "list_named_rooms = true" });
  for (const room of ["ours", "ours", undefined]) await join(t, url, { room });
  const page = await open(t, browser, url);
  assert.equal(await page.locator(".world small").textContent(), "1 playing");
});

for (const [size, options] of Object.entries({ window: {}, "phone held sideways": SIDEWAYS })) {
  test(`one who is kicked while typing reads why, and the form is as it was: ${size}`, async (t) => {
    const server = await run(t);
    const page = await open(t, browser, `${server.url}/#name=Al&world=keep`, options);
    await ownId(page);
    await page.getByLabel("Chat").fill("I was just say");
    await server.admin("POST", "players/1/kick");
    const reason = page.getByRole("alert");
    await reason.waitFor();
    await page.keyboard.type("ing wasd");
    for (const key of ["ArrowDown", "ArrowDown", "Enter", "End"]) await page.keyboard.press(key);

    assert.equal(await page.getByLabel("Your name").inputValue(), "Al");
    assert.ok(await page.getByRole("radio", { name: "keep" }).isChecked());
    assert.ok(await page.getByRole("button", { name: "Play" }).isEnabled(), "it did not rejoin");
    const isInSight = await reason.evaluate((line) => {
      const { x, y, width, height } = line.getBoundingClientRect();
      return [y + 2, y + height - 2].every(
        (it) => document.elementFromPoint(x + width / 2, it) === line,
      );
    });
    assert.ok(isInSight);
    assert.equal(await reason.textContent(), "An operator removed you from the game.");
  });
}

test("under a join key, nothing is offered that would be refused", async (t) => {
  const { url } = await serve(t, { picture: YARD, variables: { SIDESTEP_JOIN_KEY: "key" } });
  const seat = await new Lobby(url).reserve({}, "key");
  const page = await open(t, browser, `${url}/#seat=${encodeURIComponent(JSON.stringify(seat))}`);
  await ownId(page);
  await page.waitForFunction(() =>
    performance.getEntriesByType("resource").some(({ name }) => name.endsWith("/v1/worlds")),
  );
  await walk(page, ["KeyS"], 36, 136);
  assert.ok(await page.getByRole("button", { name: "Invite" }).isHidden());

  const friend = await open(t, browser, page.url());
  await friend.getByText("This game gives out seats through its own site.").waitFor();
  assert.doesNotMatch(await friend.locator("#door").innerText(), /invited|Play/);
});
