import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join as joinPath } from "node:path";
import { after, test, type TestContext } from "node:test";

import { launch, open, ownId } from "./support/browser.js";
import { join, record, ticks } from "./support/clients.js";
import { YARD } from "./support/pictures.js";
import { eventually, run, tempFolder } from "./support/server.js";
import { tiledMap } from "./support/tiled_map.js";

const browser = await launch();
after(() => browser.close());

const SCRIPT = `return {
  on_start = function(room) room:spawn("ball", 40, 40).visible_to = "self" end,
  on_message = function(room, player) player:slide(0, 9) end,
}`;

const PREDICTED = `return {
  on_press = function(room, player, button, name)
    if name == "use" then
      player:send("whoosh", 7)
      room:spawn("ball", player, { properties = { color = "red" } })
    end
    -- The server has a ball that no client is shown.
    while name == "jump" and #room:entities("ball") == 0 do end
  end,
  states = { spin = {
    track = "action",
    begins = function(room, player) return player:holds("sit") end,
    handle = function(room, player, state) return player:holds("sit") and state end,
  } },
}`;

/** `change` gives the running game a predicted script. */
async function serveGame(t: TestContext, predicted?: string) {
  const folder = await tempFolder(t);
  const write = (file: string, text: string) => writeFile(joinPath(folder, file), text);
  const save = async (text?: string) => {
    await write("predicted.lua", text ?? "");
    await write(
      "game.toml",
      `[worlds.test]
      map = "map.tmx"
      script = "game.lua"
      ${text ? 'predicted_script = "predicted.lua"' : ""}
      kinds.ball = { size = [8, 8], solid = false }`,
    );
  };
  await Promise.all([write("map.tmx", tiledMap(YARD)), write("game.lua", SCRIPT), save(predicted)]);
  const server = await run(t, [joinPath(folder, "game.toml")]);
  const change = async (text: string) => {
    await save(text);
    assert.ok((await server.admin("POST", "reload")).ok);
  };
  return { url: server.url, change };
}

test("a predicted message and spawn come at once, and once", async (t) => {
  const client = await join(t, (await serveGame(t, PREDICTED)).url);
  const messages = record(client, "message");
  assert.deepEqual(client.predictedScript, { state: "running", problem: "" });
  client.conditions.delayMs = 400;
  await ticks(client, 30);

  const balls = () => client.frame().entities.filter(({ kind }) => kind.name === "ball");
  const firstSight = new Promise<ReturnType<typeof balls>>((resolve) =>
    client.on("message", () => resolve(balls())),
  );
  client.setInput({ buttons: ["use"] });
  const [ball] = await firstSight;
  assert.ok(ball && ball.provisionalId !== 0);
  assert.deepEqual([ball.id, ball.properties], [ball.provisionalId, { color: "red" }]);

  await eventually("the server has it", () => client.entities.size === 2);
  await ticks(client, 30);
  assert.deepEqual(
    balls().map(({ id, provisionalId }) => [client.entities.has(id), provisionalId]),
    [[true, ball.provisionalId]],
  );
  assert.deepEqual(messages, [{ name: "whoosh", value: 7 }]);
});

test("a client that does not predict knows a Lua state by its name", async (t) => {
  const client = await join(t, (await serveGame(t, PREDICTED)).url, {}, { predict: false });
  client.setInput({ buttons: ["sit"] });
  await eventually("it spins", () => client.self?.actionState === "spin");
  assert.equal(client.predictedScript.state, "unused");
  assert.equal(client.status, "connected");
});

test("the page fetches Lua only once there is a script, and its debug view says what is wrong", async (t) => {
  const { url, change } = await serveGame(t);
  const page = await open(t, browser, `${url}/#world=test&name=Ada&debug`);
  const id = await ownId(page);
  const cores = () =>
    page.evaluate(() =>
      performance.getEntriesByType("resource").flatMap(({ name }) => /\w+\.wasm/.exec(name) ?? []),
    );
  assert.deepEqual(await cores(), ["core.wasm"]);

  await page.evaluate(() => window.sidestep?.client.send("shove"));
  await page
    .locator("#corrections")
    .getByText(/y: predicted \d+, server \d+/)
    .waitFor();

  await change(PREDICTED);
  await page.locator("#figures").getByText("running").waitFor();
  assert.deepEqual(await cores(), ["core.wasm", "core_lua.wasm"]);
  assert.equal(await ownId(page), id);

  await page.keyboard.press("Space");
  await page.getByText(/script stopped.*predicted\.lua:8: in on_press/).waitFor();
  await page.keyboard.down("KeyC");
  await page.waitForFunction(() => window.sidestep?.client.self?.actionState === "spin");

  await page.reload();
  await ownId(page);
  assert.deepEqual(await cores(), ["core_lua.wasm"]);
});
