import assert from "node:assert/strict";
import { after, test } from "node:test";

import type { Page } from "playwright-core";

import { launch, middleOfColour, open, ownId, PHONE, seenAt, SIDEWAYS } from "./support/browser.js";
import { join } from "./support/clients.js";
import { YARD } from "./support/pictures.js";
import { run, serve } from "./support/server.js";

const RED = "#ff0000";
/** The debug view tints the player, and outlines them in this. */
const PREDICTED = "#35f0ff";
const SCREENS = {
  desktop: { viewport: { width: 1000, height: 640 } },
  "small window": {},
  phone: PHONE,
  "phone held sideways": SIDEWAYS,
};

/** The spawn is in the corner where the chat is, and the camera cannot follow it there. */
const FIELD = [...Array<string>(29).fill(".".repeat(40)), `.@${".".repeat(38)}`].join("\n");
const TALKER = `return {
  on_join = function(room, player)
    player.properties.score = 12
    player.properties.keys = 3
    for line = 1, 12 do player:send("news", "Find the three keys, and bring them to the gate") end
  end,
}`;

const browser = await launch();
after(() => browser.close());

/** Those of the page's parts that lie over the player, or over each other. */
async function clashes(page: Page, colour: string): Promise<string[]> {
  const { x, y, count } = await middleOfColour(page, colour);
  const half = 15;
  const boxes = new Map([
    ["player", { x: x - half, y: y - half, width: 2 * half, height: 2 * half }],
  ]);
  const parts = [
    "#banner",
    "#properties div",
    "#hint",
    "#log",
    "#say",
    "#buttons",
    "#debug",
    "nav",
  ];
  for (const part of parts) {
    const box = await page.locator(part).last().boundingBox();
    if (box) boxes.set(part, box);
  }
  const overlaps = [...boxes].flatMap(([name, a], at) =>
    [...boxes]
      .slice(at + 1)
      .filter(([, b]) => a.x < b.x + b.width && b.x < a.x + a.width)
      .filter(([, b]) => a.y < b.y + b.height && b.y < a.y + a.height)
      .map(([other]) => `${name} and ${other}`),
  );
  return count > 0 ? overlaps : ["the player is not drawn"];
}

async function untilNothingClashes(page: Page, colour: string): Promise<void> {
  for (let tries = 0, found; (found = await clashes(page, colour)).length > 0; ++tries) {
    assert.ok(tries < 20, found.join("; "));
    await page.evaluate("new Promise(requestAnimationFrame)");
  }
}

/** The banner and the log must not go by themselves, however long a test takes. */
async function holdTheNews(page: Page): Promise<void> {
  await page.evaluate(`{
    const real = setTimeout;
    window.setTimeout = (call, ms) => (ms > 4000 ? 0 : real(call, ms));
  }; 0`);
}

for (const [screen, options] of Object.entries(SCREENS)) {
  test(`nothing covers the player or the score: ${screen}`, async (t) => {
    const settings = `player = { properties.color = "${RED}", attack.enabled = true }`;
    const { url } = await serve(t, { picture: FIELD, script: TALKER, settings });
    const page = await open(t, browser, url, options);
    await holdTheNews(page);
    await page.getByRole("button", { name: "Play" }).click();
    await page.locator("#properties", { hasText: "score12" }).waitFor();
    await page.locator("#banner").waitFor();
    await untilNothingClashes(page, RED);
    await page.getByRole("button", { name: "Debug" }).click();
    await untilNothingClashes(page, PREDICTED);
  });
}

test("a right click, a command and the debug view leave no surprises", async (t) => {
  const { url } = await serve(t, { picture: YARD });
  const page = await open(t, browser, `${url}/#name=Al&debug`);
  const id = await ownId(page);

  await t.test("the delay ends with the debug view", async () => {
    await page.getByLabel("Added delay").fill("300");
    await page.getByLabel("Loss").fill("10");
    await page.getByRole("button", { name: "Debug" }).click();
    const conditions = await page.evaluate(() => window.sidestep?.client.conditions);
    assert.deepEqual(conditions, { delayMs: 0, loss: 0 });
  });

  await t.test("the player walks on through a right click", async () => {
    // In one task, so that no step is taken between the two.
    await page.evaluate(`{
      dispatchEvent(new KeyboardEvent("keydown", { code: "KeyS" }));
      const menu = new MouseEvent("contextmenu", { bubbles: true, cancelable: true });
      document.querySelector("canvas").dispatchEvent(menu);
    }`);
    await seenAt(page, id, 36, 136);
  });

  await t.test("the sender of a command sees where it went", async () => {
    await page.getByLabel("Chat").fill("/shrug oh well");
    await page.keyboard.press("Enter");
    await page.getByText("Sent to the game, not to other players: /shrug oh well").waitFor();
  });

  await t.test("a refused message is told of in plain words", async () => {
    await page.evaluate(`for (let line = 0; line < 60; ++line) sidestep.client.send("spam")`);
    await page.getByText("You are sending too fast").first().waitFor();
  });
});

test("a spectator has no action buttons, and is marked in chat", async (t) => {
  const { url } = await serve(t, { picture: YARD });
  const al = await join(t, url, { name: "Al" });
  const page = await open(t, browser, `${url}/#watch&name=Al`, PHONE);
  await page.getByText("Watching").waitFor();
  assert.equal(await page.locator("#buttons div").count(), 0);

  al.say("it is I");
  await page.getByText("it is I").waitFor();
  await page.getByLabel("Chat").fill("no, I");
  await page.keyboard.press("Enter");
  await page.getByText("no, I").waitFor();
  const lines = await page.locator("#log li").allTextContents();
  assert.deepEqual(lines, ["Alit is I", "spectatorAlno, I"]);

  await page.getByLabel("Chat").fill("/wave");
  await page.keyboard.press("Enter");
  assert.equal(
    await page.locator("#log .notice").textContent(),
    "Not sent: a spectator can chat, but cannot send commands.",
  );
});

/** The parts of which less is shown than they hold. */
function clipped(page: Page, parts: string[]): Promise<string[]> {
  return page.evaluate(
    (all) =>
      all.filter((part) => {
        const it = document.querySelector(part);
        return !it || it.scrollHeight > it.clientHeight + 1 || it.scrollWidth > it.clientWidth + 1;
      }),
    parts,
  );
}

for (const [world, options] of Object.entries({
  towers: { ...PHONE, viewport: { width: 667, height: 300 } },
  town: { viewport: { width: 400, height: 300 } },
})) {
  test(`at ${options.viewport.width} by 300, the banner, the score and the chat can be read`, async (t) => {
    const page = await open(t, browser, `${(await run(t)).url}/#world=${world}`, options);
    await holdTheNews(page);
    await page.getByRole("button", { name: "Play" }).click();
    await page.locator("#banner").waitFor();
    await page.locator("#properties", { hasText: "score" }).waitFor();
    await page.evaluate(() => window.sidestep?.client.say("hello there, where are the gems?"));
    const line = page.locator("#log .chat");
    await line.waitFor();

    for (const view of ["plain", "debug"]) {
      assert.deepEqual(await clipped(page, ["#banner", "#facts", "#place", "#hint"]), [], view);
      const [log, said] = [await page.locator("#log").boundingBox(), await line.boundingBox()];
      assert.ok(log && said && said.y >= log.y, `the newest line is cut off in the ${view} view`);
      await page.keyboard.press("F3");
      await page.evaluate(
        "new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame))",
      );
    }
  });
}

test("a drain is counted down, and a stop is told of", async (t) => {
  const server = await serve(t, { picture: YARD, variables: { SIDESTEP_DRAIN_SECONDS: "600" } });
  const page = await open(t, browser, `${server.url}/#name=Al`);
  await ownId(page);
  void server.stop("SIGTERM");
  await page.getByText(/The server stops in (600|5\d\d) seconds/).waitFor();
  await page.evaluate(`{
    const now = performance.now.bind(performance);
    performance.now = () => now() + 300000;
  }; 0`);
  await page.getByText(/The server stops in (300|2\d\d) seconds/).waitFor();

  await server.stop("SIGTERM");
  await page.getByText("The server has stopped.").waitFor();
});

test("the debug view gives places in whole pixels", async (t) => {
  const page = await open(t, browser, `${(await run(t)).url}/#name=Al&world=keep&debug`);
  const id = await ownId(page);
  const start = await page.evaluate(() => window.sidestep?.client.self?.x);
  await page.keyboard.down("KeyW");
  await page.waitForFunction(
    (was) => window.sidestep?.client.entities.get(was.id)?.x !== was.start,
    { id, start },
  );
  await page.keyboard.up("KeyW");
  const figures = page.locator("#figures", { hasText: /Statestand/ });
  await page.waitForFunction(() => {
    const { predicted, self } = window.sidestep?.frame ?? {};
    return self?.moveState === "stand" && (predicted?.x ?? 0) % 1 !== 0;
  });
  const tick = await page.evaluate(() => window.sidestep?.client.tick ?? 0);
  await page.waitForFunction(
    (it) => Number(document.querySelector("#figures dd")?.textContent) > it,
    tick,
  );
  assert.doesNotMatch((await figures.textContent()) ?? "", /\d\.\d/);
});

test("the hits of one tick are written clear of each other", async (t) => {
  const script = `return { on_message = function(room, player)
    for damage = 1, 3 do player:hit({ damage = damage }) end
  end }`;
  const page = await open(
    t,
    browser,
    `${(await serve(t, { picture: YARD, script })).url}/#name=Al`,
  );
  await ownId(page);
  const written = await page.evaluateHandle<Map<string, number>>(`{
    const written = new Map();
    const { fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y, ...rest) {
      if (text.startsWith("−")) written.set(text, y);
      fillText.call(this, text, x, y, ...rest);
    };
    sidestep.client.send("ouch");
    written;
  }`);
  await page.waitForFunction((it) => it.size === 3, written);
  const heights = await written.evaluate((it) => [...it.values()].sort((a, b) => a - b));
  const gaps = heights.slice(1).map((it, at) => it - (heights[at] ?? NaN));
  assert.ok(Math.min(...gaps) >= 16, `they are ${gaps.join(" and ")} pixels apart`);
});
