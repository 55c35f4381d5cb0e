import assert from "node:assert/strict";
import { after, test } from "node:test";

import type { Page } from "playwright-core";

import { describe, shownProperties } from "../page/ui/describe.js";
import type { Plain } from "../src/index.js";
import { launch, open, ownId } from "./support/browser.js";
import { YARD } from "./support/pictures.js";
import { serve } from "./support/server.js";
import { DESKTOP } from "./support/skirmish.js";

const SCRIPT = `return {
  on_join = function(room, player) player.team = "red" end,
  on_message = function(room, player, name, value)
    if name == "room" then room.properties = value end
    if name == "team" then room:team("red").properties = value end
    if name == "private" then player.private = value end
    if name == "clock" then room.properties = { round_ends = room.time + value } end
    if name == "odd" then
      room.properties = { ["__proto__"] = "<b>top</b>", inner = { ["__proto__"] = { a = 1 } } }
    end
    if name == "huge" then
      player.private, player.properties.story = { bag = {} }, ("s"):rep(100000)
      for at = 1, 2000 do player.private.bag[at] = { count = at } end
      for at = 1, 1000 do room.properties["key" .. at] = ("x"):rep(500) end
    end
  end,
}`;

const browser = await launch();
after(() => browser.close());

function send(page: Page, name: string, value: unknown = null): Promise<unknown> {
  const message = { name, json: JSON.stringify(value) };
  return page.evaluate(
    (it) => window.sidestep?.client.send(it.name, JSON.parse(it.json) as Plain),
    message,
  );
}

test("a description stops at about its limit, however large the value", () => {
  const list = Array.from({ length: 10_000 }, (_, at) => ({ at, text: "😀".repeat(1000) }));
  const text = describe(list, 100);
  assert.ok(text.length < 130 && text.endsWith("…"), text);
  assert.doesNotMatch(text, /\p{Surrogate}/u);
  assert.equal(describe({ b: [1, true], a: 0.125 }, 100), "a 0.13, b (1, yes)");
});

test("the page shows any state", async (t) => {
  const { url } = await serve(t, { picture: YARD, script: SCRIPT });
  const page = await open(t, browser, `${url}/#name=Al`, DESKTOP);
  await ownId(page);
  const shows = (part: string, hasText: string | RegExp) =>
    page.locator(part, { hasText }).waitFor();

  await t.test("values are labelled, and records make a table", async () => {
    const players = [
      { name: "<i>Bo</i>", kills: 3, color: "#00ff00" },
      { name: "Al", deaths: 1, color: "url(x)" },
    ];
    await send(page, "room", { high_score: 7, score: { red: 1, blue: 2 }, players });
    await send(page, "team", { plan: "north" });
    await send(page, "private", { ammo: 5 });
    await shows("#own-state", /^teamredplannorthammo5$/);
    await shows("#room-state", /^high score7scoreblue2red1$/);
    const rows = await page.locator("#panels tr").allTextContents();
    assert.deepEqual(rows, ["namecolordeathskills", "<i>Bo</i>#00ff003", "Alurl(x)1"]);
    assert.equal(await page.locator("#panels .own").textContent(), "Alurl(x)1");
    assert.equal(await page.locator("#hud i").count(), 0);
  });

  await t.test("an inner table unfolds, and keeps the focus through a change", async () => {
    await send(page, "room", { quests: { done: 1, open: ["rats"] } });
    await page.getByRole("button", { name: "open 1" }).press("Enter");
    await shows("#panels", "rats");
    await send(page, "room", { quests: { done: 2, open: ["rats", "bats"] } });
    await shows("#panels", "ratsbats");
    await page.keyboard.press("Enter");
    await shows("#panels", /^quests2done2open2$/);
  });

  await t.test("`__proto__` is a key like any other", async () => {
    await send(page, "odd");
    await shows("#room-state", "__proto__<b>top</b>");
    await shows("#panels", /^inner1a__proto__1$/);
  });

  await t.test("the most private banner wins, and a convention's wrong form is data", async () => {
    await send(page, "room", { banner: "For all", actions: 3 });
    await shows("#headline", "For all");
    await shows("#room-state", /^actions3$/);
    await send(page, "private", { banner: "For you" });
    await shows("#headline", "For you");
  });

  await t.test("a countdown runs by itself, and goes when it is over", async () => {
    await send(page, "clock", 600);
    await shows("#room-state", /^round9:\d\d$/);
    await send(page, "clock", 0.3);
    await page.locator("#room-state").waitFor({ state: "hidden" });
  });

  await t.test("huge tables are cut short", async () => {
    await send(page, "huge");
    await page.getByRole("button", { name: "bag 2000" }).click();
    await page.getByText("and 1950 more").waitFor();
    await page.getByRole("button", { name: "room 1001" }).waitFor();
    await shows("#properties", "story");
    assert.ok(((await page.locator("#hud").textContent()) ?? "").length < 3000);
  });
});

test("an entity's property is not listed if its name starts with an underscore", () => {
  const properties = { _thrower: 29, max_coins: 3 };
  assert.deepEqual(shownProperties({ properties }), [["max_coins", "3"]]);
});
