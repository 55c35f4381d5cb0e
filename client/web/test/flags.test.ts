import assert from "node:assert/strict";
import { after, test } from "node:test";

import type { Page } from "playwright-core";

import { launch, middleOfColour, open, ownId, seenAt, walk } from "./support/browser.js";
import { run } from "./support/server.js";

// The south bridge is in line with both teams' huts, so a wall ends each walk.
const [WEST_WALL, EAST_WALL, NORTH_WALL, SOUTH_WALL] = [96, 1320, 608, 648];
const BLUE = "#62b8ff";
const BLUE_FLAG = { x: 1284, y: 388 };

const browser = await launch();
after(() => browser.close());

const shows = (page: Page, part: string, hasText: string | RegExp) =>
  page.locator(part, { hasText }).waitFor();

async function say(page: Page, key: string, text: string) {
  await page.keyboard.press(key);
  await page.keyboard.type(`${text}\n`);
}

/** With a gamepad's stick, since no wall would stop a key there. */
const steerTo = (page: Page, { x, y }: { x: number; y: number }) =>
  page.evaluate(`navigator.getGamepads = () => {
    const { self } = sidestep.frame;
    const tilt = (gap) => Math.max(-1, Math.min(gap / 24, 1));
    return [{ axes: [tilt(${x} - self.x), tilt(${y} - self.y), 0, 0], buttons: [] }];
  }; 0`);

test("two people play flags", async (t) => {
  const { url } = await run(t);
  const ada = await open(t, browser, `${url}/#world=flags&name=Ada`);
  const adaId = await ownId(ada);
  await shows(ada, "#headline", "invite a friend");
  const bob = await open(t, browser, ada.url());
  await bob.getByLabel("Your name").fill("Bob");
  await bob.getByRole("button", { name: "Play" }).click();
  const bobId = await ownId(bob);

  await t.test("they get ready, and the round starts", async () => {
    await shows(bob, "#own-state", "teamblue");
    await shows(ada, "#actions", "1Ready");
    await ada.keyboard.press("Digit1");
    await bob.getByRole("button", { name: "players" }).click();
    await shows(bob, "#panels", "Adayes");
    await bob.getByRole("button", { name: "Ready" }).click();
    await shows(ada, "#log", "Bring the blue flag to yours!");
    await shows(bob, "#room-state", /round[45]:\d\d.*scoreblue0red0/);
  });

  await t.test("the score is not cut off in a window that is only just wide", async () => {
    await bob.setViewportSize({ width: 890, height: 560 });
    await bob.locator("#hud.wide").waitFor();
    await bob.waitForFunction(() => {
      const line = document.querySelector("#room-state");
      return line && line.scrollHeight <= line.clientHeight;
    });
  });

  await t.test("team chat stays in the team", async () => {
    await say(ada, "KeyT", "go north");
    await say(ada, "Enter", "good luck");
    for (const page of [ada, bob]) await shows(page, "#log", "good luck");
    const heard = (page: Page) => page.locator("#log .chat").allTextContents();
    assert.deepEqual(await heard(ada), ["Ada(team) go north", "Adagood luck"]);
    assert.deepEqual(await heard(bob), ["Adagood luck"]);
  });

  await t.test("one finds the other, and shoots him", async () => {
    assert.equal(
      await ada.evaluate((id) => window.sidestep?.client.entities.has(id), bobId),
      false,
    );
    await Promise.all([
      walk(ada, ["KeyS", "KeyA"], WEST_WALL, SOUTH_WALL),
      walk(bob, ["KeyS", "KeyD"], EAST_WALL, SOUTH_WALL),
    ]);
    await Promise.all([
      walk(ada, ["KeyD"], EAST_WALL, SOUTH_WALL),
      walk(bob, ["KeyW"], EAST_WALL, NORTH_WALL),
    ]);
    await seenAt(ada, bobId, EAST_WALL, NORTH_WALL);
    const { x, y } = await middleOfColour(ada, BLUE);
    await ada.mouse.move(x, y);
    await ada.mouse.down();
    await shows(bob, "#headline", "Ada shot you");
    await ada.mouse.up();
    await shows(bob, "#panels", /Ada001.*Bob010/);
  });

  await t.test("she takes the flag, and he sees who has it", async () => {
    await steerTo(ada, BLUE_FLAG);
    await shows(bob, "#log", "Ada has the blue flag!");
    await bob.waitForFunction(
      (id) => window.sidestep?.frame.entities.some((it) => it.properties.held_by === id),
      adaId,
    );
  });
});
