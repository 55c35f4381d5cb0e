import assert from "node:assert/strict";
import { after, test } from "node:test";

import type { Page } from "playwright-core";

import { Fading } from "../page/draw/fading.js";
import type { Frame } from "../src/index.js";
import { launch, middleOfColour, open, ownId, PHONE, SIDEWAYS } from "./support/browser.js";
import { join, record } from "./support/clients.js";
import { eventually, PATIENCE_MS } from "./support/server.js";
import { DESKTOP, serveSkirmish } from "./support/skirmish.js";

const [RED, BLUE, TRACER] = ["#ff6b6b", "#62b8ff", "#ff00ff"];
/** The darker of its two checks. */
const GRASS = "#93cc77";

const browser = await launch();
after(() => browser.close());

const shows = (page: Page, part: string, hasText: string | RegExp) =>
  page.locator(part, { hasText }).waitFor();

async function untilDrawn(page: Page, colour: string, canvas?: string) {
  for (const deadline = Date.now() + PATIENCE_MS; ;) {
    assert.ok(Date.now() < deadline, `${colour} is never drawn`);
    const found = await middleOfColour(page, colour, canvas);
    if (found.count > 0) return found;
  }
}

test("one who comes into sight fades in, and one who goes fades out", () => {
  const [fading, level, kind] = [new Fading(), {}, {}];
  const at = (now: number, ids: number[], on = level) => {
    const frame = { level: on, entities: ids.map((id) => ({ id, kind })) } as Frame;
    return fading.apply(frame, now).entities.map(({ id }) => [id, fading.opacity.get(id)].join());
  };
  assert.deepEqual(at(0, [1]), ["1,1"]);
  assert.deepEqual(at(60, [2]), ["2,0.5", "1,0.7"]);
  assert.deepEqual(at(300, [2]), ["2,1"]);
  assert.deepEqual(at(301, [3], {}), ["3,1"], "nobody lingers from another level");
});

test("a game is played with a keyboard, a mouse and a gamepad", async (t) => {
  const url = await serveSkirmish(t);
  const page = await open(t, browser, `${url}/#name=Al`, DESKTOP);
  await ownId(page);

  await t.test("actions send their messages, by a key and by a click", async () => {
    await shows(page, "#actions", "1Ready");
    await page.keyboard.press("Digit1");
    await shows(page, "#panels .own", "Al0yes");
    await page.getByRole("button", { name: "Not ready" }).click();
    await shows(page, "#panels .own", "Al0no");
  });

  await t.test("the minimap has the far flag", async () => {
    await page.getByRole("img", { name: "Minimap" }).waitFor();
    const [own, far] = [
      await untilDrawn(page, RED, "#minimap"),
      await untilDrawn(page, BLUE, "#minimap"),
    ];
    assert.ok(own.x < 100 && far.x > 350, JSON.stringify({ own, far }));
  });

  await t.test("a click fires where the mouse points, and the tracer is drawn", async () => {
    await shows(page, "#hint", /Click fire.*R reload.*T team chat/);
    // With the clock held, the tracer stays for as long as it takes to find it.
    await page.evaluate(`sidestep.client.on("message", () => {
      const [now, real] = [performance.now(), performance.now];
      performance.now = () => now;
      window.goOn = () => void (performance.now = real);
    }); 0`);
    await page.mouse.click(500, 540);
    const tracer = await untilDrawn(page, TRACER);
    await page.evaluate("goOn()");
    assert.ok(Math.abs(tracer.x - 500) < 20 && tracer.y > 380, JSON.stringify(tracer));
    await shows(page, "#own-state", /ammo11last aim(8[5-9]|9[0-5])$/);
    assert.equal(await page.locator("#log li").count(), 0);
    await page.reload();
    await ownId(page);
  });

  await t.test(
    "the right stick aims, its trigger fires, and Start is the first action",
    async () => {
      await shows(page, "#actions", "1Ready");
      await page.evaluate(`{
      const buttons = Array.from({ length: 16 }, (_, at) => ({ pressed: at === 7 || at === 9 }));
      navigator.getGamepads = () => [{ axes: [0, 0, -1, 0], buttons }];
    }; 0`);
      await shows(page, "#own-state", "ammo10last aim180");
      await shows(page, "#panels .own", "Al0yes");
    },
  );

  await t.test("T speaks to the team", async () => {
    const [foe, mate] = [record(await join(t, url), "chat"), record(await join(t, url), "chat")];
    for (const [key, text] of [
      ["KeyT", "left"],
      ["Enter", "hello"],
    ] as const) {
      await page.keyboard.press(key);
      await page.keyboard.type(`${text}\n`);
    }
    await eventually("all have heard", () => mate.length === 2 && foe.length > 0);
    assert.deepEqual(
      [mate, foe].map((lines) => lines.map(({ text }) => text)),
      [["(team) left", "hello"], ["hello"]],
    );
  });
});

test("a hidden player's line is not marked as a spectator's", async (t) => {
  const url = await serveSkirmish(t);
  const page = await open(t, browser, `${url}/#name=Al`);
  await ownId(page);
  const foe = await join(t, url, { name: "Bo" });
  await page.waitForFunction((id) => window.sidestep?.client.entities.has(id), foe.self?.id ?? 0);
  foe.send("go", { x: 64, y: 40, level: "cellar" });
  await page.waitForFunction((id) => !window.sidestep?.client.entities.has(id), foe.self?.id ?? 0);
  foe.say("boo");
  assert.equal(await page.locator("#log .chat").textContent(), "Boboo");
});

test("what a wall hides is shaded, and a held flag is drawn on its holder", async (t) => {
  const page = await open(t, browser, `${await serveSkirmish(t)}/#name=Al`, DESKTOP);
  await ownId(page);
  await shows(page, "#actions", "Take the flag");
  assert.equal((await middleOfColour(page, BLUE)).count, 0);
  await page.keyboard.press("Digit2");
  const [flag, holder] = [await untilDrawn(page, BLUE), { x: 500, y: 340 }];
  assert.ok(Math.hypot(flag.x - holder.x, flag.y - holder.y) < 60, JSON.stringify(flag));

  const lit = (await middleOfColour(page, GRASS)).count;
  // With no viewer, nothing is shaded.
  await page.evaluate(`{
    const real = sidestep.client.frame.bind(sidestep.client);
    sidestep.client.frame = (now) => ({ ...real(now), self: undefined });
    new Promise(requestAnimationFrame);
  }`);
  const whole = (await middleOfColour(page, GRASS)).count;
  assert.ok(lit > whole * 0.4 && lit < whole * 0.9, `${lit} of ${whole} is lit`);
});

for (const [screen, options] of Object.entries({ upright: PHONE, sideways: SIDEWAYS })) {
  test(`a game is played by touch, and its parts keep apart: ${screen}`, async (t) => {
    const page = await open(t, browser, `${await serveSkirmish(t)}/#name=Al`, options);
    await page.getByRole("button", { name: "Ready" }).tap();
    await shows(page, "#headline", "Waiting for the others");

    const { x = 0, y = 0 } = (await page.getByRole("button", { name: "fire" }).boundingBox()) ?? {};
    const devtools = await page.context().newCDPSession(page);
    for (const [type, touchPoints] of [
      ["touchStart", [{ x: x + 30, y: y + 30 }]],
      ["touchMove", [{ x: x + 30, y: y - 30 }]],
      ["touchEnd", []],
    ] as const) {
      await devtools.send("Input.dispatchTouchEvent", { type, touchPoints: [...touchPoints] });
    }
    await shows(page, "#own-state", "ammo11last aim270");

    await page.getByRole("img", { name: "Minimap" }).waitFor();
    await page.locator("#hud.sided").waitFor();
    const boxes = await page.locator(".cover:visible").evaluateAll((parts) =>
      parts.map((it) => {
        const { left, right, top, bottom } = it.getBoundingClientRect();
        return {
          id: it.id,
          left,
          right,
          top,
          bottom,
          isCut: it.scrollHeight > it.clientHeight + 1,
        };
      }),
    );
    const clashes = boxes.flatMap((a, at) =>
      boxes
        .slice(at + 1)
        .filter((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
        .map((b) => `${a.id} and ${b.id}`),
    );
    assert.deepEqual([...clashes, ...boxes.filter(({ isCut }) => isCut).map(({ id }) => id)], []);
  });
}

test("a spectator follows by a key or a click, to any level", async (t) => {
  const url = await serveSkirmish(t);
  const [al, bo] = [await join(t, url, { name: "Al" }), await join(t, url, { name: "Bo" })];
  bo.send("go", { x: 260, y: 400 });
  const page = await open(t, browser, `${url}/#watch`, DESKTOP);
  await shows(page, "#actions", /^1Follow$/);
  for (const name of ["Al", "Bo", "Al"]) {
    await page.keyboard.press("Digit1");
    await shows(page, "#properties", `following${name}`);
  }
  await page.waitForFunction(() => {
    const { camera, entities = [], following } = window.sidestep?.frame ?? {};
    const it = entities.find(({ id }) => id === following);
    return it?.name === "Al" && Math.abs(it.y - (camera?.y ?? NaN)) <= it.height / 2;
  });
  const { x, y } = await untilDrawn(page, BLUE);
  await page.mouse.click(x, y);
  await shows(page, "#properties", "followingBo");

  bo.send("go", { x: 64, y: 40, level: "cellar" });
  await shows(page, "#room", "cellar");
  await page.getByRole("button", { name: "Previous" }).click();
  await page.waitForFunction((id) => window.sidestep?.frame.following === id, al.self?.id);
  await shows(page, "#room", "main");
  await page.getByRole("button", { name: "Roam" }).click();
  await shows(page, "#actions", /^1Follow$/);
});
