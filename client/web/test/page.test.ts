import assert from "node:assert/strict";
import { after, test } from "node:test";

import { colourOfPlayer } from "../page/draw/colours.js";
import { Lobby } from "../src/index.js";
import { launch, middleOfColour, open, ownId, seenAt, walk } from "./support/browser.js";
import { COURSE, GREETER, YARD } from "./support/pictures.js";
import { proxyTo } from "./support/proxy.js";
import { serve } from "./support/server.js";

const MARKUP = "<img src=x onerror=document.title='broken'>";

const browser = await launch();
after(() => browser.close());

test("two pages share a room, with its wall, its redirect and its chat", async (t) => {
  const { url } = await serve(t, { picture: YARD });
  const permissions = ["clipboard-read", "clipboard-write"];
  const first = await open(t, browser, `${url}/#room=ours&name=${encodeURIComponent(MARKUP)}`, {
    permissions,
  });
  const firstId = await ownId(first);
  await walk(first, ["ArrowDown"], 36, 136);
  await first.getByRole("button", { name: "Invite" }).click();
  await first.getByText("Link copied").waitFor();

  const second = await open(t, browser, await first.evaluate(() => navigator.clipboard.readText()));
  await second.getByText("You are invited to ours.").waitFor();
  await second.getByLabel("Your name").fill("Bo");
  await second.keyboard.press("Enter");
  const secondId = await ownId(second);

  await seenAt(first, secondId, 36, 36);
  const before = await middleOfColour(first, colourOfPlayer(secondId));
  await walk(second, ["KeyD"], 200, 100);
  await seenAt(first, secondId, 200, 100);
  const now = await middleOfColour(first, colourOfPlayer(secondId));
  const slope = (now.y - before.y) / (now.x - before.x);
  assert.ok(
    now.x > before.x + 100 && Math.abs(slope - 64 / 164) < 0.05,
    JSON.stringify([before, now]),
  );

  await walk(first, ["ArrowUp"], 36, 32);
  await seenAt(second, firstId, 36, 32);

  await first.keyboard.press("Enter");
  await first.keyboard.type("<b>sad</b>");
  await first.keyboard.press("Enter");
  assert.deepEqual(await second.locator("#log .chat").locator("bdi").first().textContent(), MARKUP);
  assert.equal(await second.locator("#log .chat").textContent(), `${MARKUP}<b>sad</b>`);
  assert.equal(await second.locator("img, b").count(), 0);
  assert.equal(await second.title(), "Sidestep");
  await seenAt(second, firstId, 36, 32); // Typing S, A and D moved nobody.

  await first.getByRole("button", { name: "Leave" }).click();
  await first.getByRole("button", { name: "Play" }).waitFor();
  await second.waitForFunction(() => window.sidestep?.frame.entities.length === 1);
});

test("at 150 ms a key press shows on the next frame, and nothing is mispredicted", async (t) => {
  const { url } = await serve(t, { picture: COURSE });
  const page = await open(t, browser, `${url}/#name=Al&debug`);
  await ownId(page);
  await page.getByLabel("Added delay").fill("150");
  await page.getByLabel("Added delay").blur();
  await page.waitForFunction(() => (window.sidestep?.client.stats.roundTripMs ?? 0) >= 150);

  const watch = await page.evaluateHandle(() => {
    const seen = {
      drawn: [] as unknown[],
      told: [] as unknown[],
      corrections: [] as boolean[],
      depth: 0,
    };
    const client = window.sidestep?.client;
    client?.on("correction", ({ lateInput }) => seen.corrections.push(lateInput));
    client?.on("moveChain", ({ moves }) => {
      seen.depth = Math.max(seen.depth, ...moves.map(({ depth }) => depth));
    });
    addEventListener(
      "keydown",
      () => {
        seen.drawn.push(window.sidestep?.frame.self?.y);
        seen.told.push(client?.frame().predicted?.y, client?.self?.y);
        requestAnimationFrame(() => seen.drawn.push(window.sidestep?.frame.self?.y));
      },
      { once: true },
    );
    return seen;
  });
  await walk(page, ["KeyW"], 36, 32);
  await walk(page, ["KeyS", "KeyD"], 232, 136);
  await walk(page, ["KeyW"], 232, 32);
  await walk(page, ["KeyS", "KeyA"], 96, 136);

  const { drawn, told, corrections, depth } = await watch.jsonValue();
  assert.equal(drawn[0], 68);
  assert.ok(Number(drawn[1]) < 68, "the next frame shows the step");
  // After a stall the client sends the inputs that it owes, so the press may be up to four steps.
  assert.ok(Number(told[0]) <= 64 && Number(told[0]) >= 50, `predicted at ${String(told[0])}`);
  assert.equal(told[1], 68, "it was predicted before the server could know");
  assert.equal(depth, 2, "the walk went over the redirect");
  // On a busy machine a stalled browser sends an input late, and the server moves without it.
  assert.deepEqual(
    corrections.filter((lateInput) => !lateInput),
    [],
  );
  t.diagnostic(`corrections, all for late inputs: ${corrections.length}`);

  assert.match((await page.locator("#chain").textContent()) ?? "", /you slide/);
  await page.locator("#figures", { hasText: /Predicted96, 136Server96, 136/ }).waitFor();
  assert.match((await page.locator("#figures").textContent()) ?? "", /Down[1-9]\d* B\/s/);
});

test("under a path prefix, the page keeps its player through a cut and a reload", async (t) => {
  const server = await serve(t, { picture: YARD });
  const proxy = await proxyTo(t, server.url);
  const page = await open(t, browser, proxy.url);
  await page.getByRole("button", { name: "Play" }).click();
  const id = await ownId(page);

  proxy.cut();
  await page.getByText("Reconnecting…").waitFor();
  proxy.mend();
  await page.getByText("Connected").waitFor();
  await walk(page, ["KeyS"], 36, 136);
  await page.reload();
  assert.equal(await ownId(page), id);
  await seenAt(page, id, 36, 136);

  await server.admin("POST", "players/1/kick");
  assert.match((await page.getByRole("alert").textContent()) ?? "", /operator/);
});

test("an invitation to a world that is gone leaves the others to choose from", async (t) => {
  const { url } = await serve(t, { picture: YARD });
  const page = await open(t, browser, `${url}/#world=gone&room=ours`);
  await page.getByRole("button", { name: "Play" }).click();
  await page.getByRole("alert").waitFor();
  assert.ok(await page.getByRole("radio", { name: "test" }).isVisible());

  // The oldest browsers that the page is written for lack this.
  await page.addInitScript("delete URL.canParse");
  await page.reload();
  await page.getByRole("button", { name: "Play" }).click();
  await seenAt(page, await ownId(page), 36, 36);
});

test("with a join key, only a seat from the backend gets in", async (t) => {
  const { url } = await serve(t, { picture: YARD, variables: { SIDESTEP_JOIN_KEY: "key" } });
  const page = await open(t, browser, `${url}/#name=Al`);
  await page.getByText("This game gives out seats through its own site.").waitFor();

  const seat = await new Lobby(url).reserve({ name: "Cy", user_id: "7" }, "key");
  await page.goto(`${url}/#seat=${encodeURIComponent(JSON.stringify(seat))}`);
  await walk(page, ["KeyS"], 36, 136);
  assert.equal(await page.evaluate(() => window.sidestep?.frame.self?.name), "Cy");
  assert.equal(
    page.url(),
    `${url}/#world=test&room=${seat.room}`,
    "the secret has left the address",
  );

  const id = await ownId(page);
  await page.reload();
  assert.equal(await ownId(page), id, "resuming needs no key");
});

test("a finger and a gamepad steer, and a script's words and properties show", async (t) => {
  const { url } = await serve(t, { picture: YARD, script: GREETER });
  const phone = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
  const page = await open(t, browser, `${url}/#name=Al`, phone);
  const id = await ownId(page);
  await page.locator("#log .script", { hasText: "<b>Find the key</b>" }).waitFor();
  await page.locator("#properties", { hasText: "coins3" }).waitFor();

  const devtools = await page.context().newCDPSession(page);
  const touch = (
    type: "touchStart" | "touchMove" | "touchEnd",
    ...touchPoints: { x: number; y: number }[]
  ) => devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", { x: 150, y: 300 });
  await touch("touchMove", { x: 150, y: 380 });
  await seenAt(page, id, 36, 136);
  await touch("touchEnd");

  // No browser offers a pretend gamepad, so this stands in for one.
  await page.evaluate("navigator.getGamepads = () => [null, { axes: [1, 0.05], buttons: [] }]; 0");
  await seenAt(page, id, 200, 136);

  await page.getByLabel("Chat").fill('/buy {"item": "rope", "count": 2}');
  await page.keyboard.press("Enter");
  await page.locator("#log .script", { hasText: "buycount 2, item rope" }).waitFor();
});

test("a sign's words keep off the player, and a container is named", async (t) => {
  const script = `return {
    on_join = function(room, player)
      room:spawn("sign", { x = 36, y = 72 }, { properties = { text = "Mind the step" } })
    end,
    on_message = function(room, player) player:move_into(room:entities("sign")[1]) end,
  }`;
  const { url } = await serve(t, { picture: YARD, script, settings: "kinds.sign.solid = false" });
  const page = await open(t, browser, `${url}/#name=Al`);
  const id = await ownId(page);
  await page.waitForFunction(() => window.sidestep?.frame.entities.length === 2);
  const [player, words] = [
    await middleOfColour(page, colourOfPlayer(id)),
    await middleOfColour(page, "#ffffff"),
  ];
  assert.ok(words.y > player.y + 30, JSON.stringify({ player, words }));

  await page.evaluate(() => window.sidestep?.client.send("hide"));
  await page.locator("#properties", { hasText: "insidesign" }).waitFor();
});

test("a hidden page lets go of the gamepad", async (t) => {
  const page = await open(t, browser, `${(await serve(t, { picture: YARD })).url}/#watch`);
  await page.getByText("Watching").waitFor();
  // Playwright keeps every page visible, so this does what a browser does to a hidden one.
  const held = await page.evaluate<number[]>(`{
    const held = [];
    sidestep.client.setInput = ({ stickX = 0 }) => held.push(stickX);
    navigator.getGamepads = () => [{ axes: [1, 0], buttons: [] }];
    dispatchEvent(new Event("blur"));
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
    [...held];
  }`);
  assert.deepEqual(held, [1, 0]);
});
