import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { after, test } from "node:test";

import type { Page } from "playwright-core";

import { colourOfPlayer } from "../page/draw/colours.js";
import { PALETTE } from "../page/draw/sectors/look.js";
import { launch, middleOfColour, open, ownId } from "./support/browser.js";
import { RING, TERRACE } from "./support/pictures.js";
import { run, serve } from "./support/server.js";

const FREEDOOM = "/usr/share/games/doom/freedoom2.wad";
/** A colour that only that world's terrain has: moss, a tree's trunk, and the tops of walls. */
const LANDMARKS = { caves: "#7fcf6e", towers: "#86593a", keep: PALETTE.wallTop };
const RED = "#ff0000";
const WIDE = { viewport: { width: 800, height: 600 } };

const browser = await launch();
after(() => browser.close());

async function untilDrawn(page: Page, colour: string): Promise<void> {
  for (let tries = 0; (await middleOfColour(page, colour)).count === 0; ++tries) {
    assert.ok(tries < 600, `${colour} is never drawn`);
    await page.waitForTimeout(100);
  }
}

/** From now on, `saw` waits until the server has told of an entity in that state. */
async function watchStates(page: Page) {
  const seen = await page.evaluateHandle(() => {
    const seen: string[] = [];
    window.sidestep?.client.on("state", ({ entity: { id, moveState, actionState } }) => {
      seen.push(`${id} ${moveState}`, `${id} ${actionState}`);
    });
    return seen;
  });
  return (id: number, state: string) =>
    page.waitForFunction(({ seen, wanted }) => seen.includes(wanted), {
      seen,
      wanted: `${id} ${state}`,
    });
}

/** Waits until the player stands, with nothing in hand. */
async function untilCalm(page: Page): Promise<void> {
  await page.waitForFunction(() =>
    [window.sidestep?.client.self, window.sidestep?.frame.self].every(
      (it) => it?.moveState === "stand" && it.stage === "none",
    ),
  );
}

for (const [world, landmark] of Object.entries(LANDMARKS)) {
  test(`${world} is previewed, drawn, played and debugged`, async (t) => {
    const page = await open(t, browser, (await run(t)).url, WIDE);
    await page.getByRole("radio", { name: world }).check();
    await untilDrawn(page, landmark);
    await page.getByRole("button", { name: "Play" }).click();
    const id = await ownId(page);
    await untilDrawn(page, colourOfPlayer(id));
    const hint = (await page.locator("#hint").textContent()) ?? "";
    assert.equal(hint.includes("jump"), world !== "keep");
    assert.match(hint, /attack/);
    assert.ok(await page.locator("#buttons").isHidden(), "touch buttons are for touch screens");

    const saw = await watchStates(page);
    const taps = {
      KeyJ: "attack",
      KeyF: "shoot",
      KeyC: "sit",
      ...(world === "keep" ? {} : { Space: "jump" }),
    };
    await untilCalm(page);
    for (const [key, state] of Object.entries(taps)) {
      await page.keyboard.press(key);
      await saw(id, state);
      if (state !== "sit") await untilCalm(page);
    }
    await page.keyboard.down("KeyD");
    await saw(id, "run");
    await page.keyboard.up("KeyD");

    await page.keyboard.press("F3");
    await untilDrawn(page, "#35f0ff");
    await page.locator("#figures", { hasText: /Corrections\d+/ }).waitFor();
  });
}

test("in an isometric world up is up the screen, and a tower never hides the player", async (t) => {
  const settings = `kind = "isometric"\nplayer.properties.color = "${RED}"`;
  const { url } = await serve(t, { picture: TERRACE, settings });
  const page = await open(t, browser, `${url}/#name=Al`, WIDE);
  await ownId(page);
  // The player is red, and nothing else is: all that shows of them is a tint on the tower.
  assert.equal((await middleOfColour(page, RED)).count, 0);
  const tinted = await page.evaluate(() => {
    const pixels = document
      .querySelector("canvas")
      ?.getContext("2d")
      ?.getImageData(0, 0, 800, 600).data;
    return (
      pixels?.filter((red, at) => at % 4 === 0 && red > (pixels[at + 1] ?? 0) + 80).length ?? 0
    );
  });
  assert.ok(tinted > 300, `${tinted} pixels are tinted`);

  await page.keyboard.down("KeyW");
  await page.waitForFunction(
    () => window.sidestep?.client.self?.x === 0 && window.sidestep.client.self.y === 0,
  );
  await untilDrawn(page, RED);
});

test("a click strikes towards the mouse, and both pages show the states and the health", async (t) => {
  const { url } = await serve(t, { picture: RING, settings: "player.attack.enabled = true" });
  const al = await open(t, browser, `${url}/#name=Al&room=ring`);
  const alId = await ownId(al);
  const phone = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
  const bo = await open(t, browser, `${url}/#name=Bo&room=ring`, phone);
  const boId = await ownId(bo);
  const watchers = [await watchStates(al), await watchStates(bo)];
  assert.deepEqual(await bo.locator("#buttons div").allTextContents(), ["attack"]);

  await untilDrawn(al, colourOfPlayer(boId));
  const target = await middleOfColour(al, colourOfPlayer(boId));
  await al.mouse.click(target.x, target.y);
  for (const saw of watchers) await Promise.all([saw(alId, "attack"), saw(boId, "stunned")]);
  await bo.locator("#health-text", { hasText: "80" }).waitFor();
  await untilDrawn(al, "#4a536b"); // The empty part of Bo's bar.

  await untilCalm(bo);
  await bo.getByRole("button", { name: "attack" }).tap();
  for (const saw of watchers) await saw(boId, "attack");
});

test("a gamepad walks to the keep's door, and a key opens it", async (t) => {
  const page = await open(t, browser, `${(await run(t)).url}/#name=Al&world=keep`);
  await ownId(page);
  // No browser offers a pretend gamepad. This one heads for the door, on a screen that is turned.
  await page.evaluate(`navigator.getGamepads = () => {
    const { x, y } = sidestep.frame.camera;
    const angle = Math.atan2((Math.abs(x) < 32 && y < -500 ? -900 : -560) - y, -x) + Math.PI / 4;
    return [{ axes: [Math.cos(angle) * 0.6, Math.sin(angle) * 0.6], buttons: [] }];
  }; 0`);
  await page.waitForFunction(() => (window.sidestep?.client.self?.y ?? 0) <= -671);
  const heights = await page.evaluateHandle(() => {
    const heights = new Set<number>();
    const door = window.sidestep?.frame.level.sectors?.sectorAt({ x: 0, y: -680 }) ?? -1;
    setInterval(() => heights.add(window.sidestep?.frame.planes.get(door)?.ceiling ?? 0), 10);
    return heights;
  });
  await untilDrawn(page, PALETTE.doorTop);
  await page.keyboard.press("KeyE");
  await page.waitForFunction(() => (window.sidestep?.client.self?.y ?? 0) < -740);
  assert.ok((await heights.evaluate((it) => Math.max(...it))) >= 56);
});

test("the largest level of Freedoom is drawn", { skip: !existsSync(FREEDOOM) }, async (t) => {
  const { url } = await run(t, ["--map", FREEDOOM, "--level", "MAP12"]);
  const page = await open(t, browser, `${url}/#name=Al`, WIDE);
  const id = await ownId(page);
  await untilDrawn(page, PALETTE.wallTop);
  const saw = await watchStates(page);
  await page.keyboard.down("KeyS");
  await saw(id, "run");
});
