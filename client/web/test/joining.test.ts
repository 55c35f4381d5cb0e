import assert from "node:assert/strict";
import { test } from "node:test";

import { Client, Lobby } from "../src/index.js";
import { join } from "./support/clients.js";
import { YARD } from "./support/pictures.js";
import { eventually, serve } from "./support/server.js";
import { serveSkirmish } from "./support/skirmish.js";

const SCRIPT = `return {
  may_join = function(room, request)
    if request.options == "rude" then return false, "Mind your manners" end
  end,
  on_join = function(room, player, data, options) player.private.options = options end,
  on_message = function(room, player, name, value)
    if name == "lock" then room.locked = true else player.max_health = value end
  end,
}`;

test("a join's options reach the script, which may refuse it in its own words", async (t) => {
  const { url } = await serve(t, { picture: YARD, script: SCRIPT });
  const options = { side: "red", hand: [7, 9] };
  const client = await join(t, url, { options });
  assert.deepEqual(await eventually("the options", () => client.state.private.options), options);
  const refusal = { code: "refused", status: 403, message: "Mind your manners" };
  await assert.rejects(Client.join(url, { options: "rude" }), refusal);
});

test("a private room is unlisted, and only its code leads to it", async (t) => {
  const { url } = await serve(t, { picture: YARD });
  await assert.rejects(Client.join(url, { create: false }), { code: "unknown_room" });
  const { seat } = await join(t, url, { private: true });
  assert.equal(seat.private, true);
  assert.deepEqual(await new Lobby(url).rooms(), []);
  const friend = await join(t, url, { room: seat.room.toLowerCase(), create: false });
  assert.deepEqual([friend.seat.room, friend.seat.private], [seat.room, true]);
  assert.notEqual((await join(t, url)).seat.room, seat.room);
});

test("`match` chooses among rooms, whose list tells of metadata and locks", async (t) => {
  const { url } = await serve(t, { picture: YARD, script: SCRIPT });
  const duel = await join(t, url, { match: { mode: "duel" } });
  const { room } = duel.seat;
  assert.notEqual((await join(t, url, { match: { mode: "race" } })).seat.room, room);
  assert.equal((await join(t, url, { match: { mode: "duel" } })).seat.room, room);
  const mismatch = Client.join(url, { room, match: { mode: "race" } });
  await assert.rejects(mismatch, { code: "room_mismatch" });

  duel.send("lock");
  const listing = async () => (await new Lobby(url).rooms()).find(({ name }) => name === room);
  while (!(await listing())?.locked) await duel.next("snapshot");
  assert.deepEqual((await listing())?.metadata, { mode: "duel" });
  await assert.rejects(Client.join(url, { room }), { code: "room_locked" });
});

test("`maxHealth` is the kind's until the script changes it", async (t) => {
  const settings = "player.health = 40";
  const { url } = await serve(t, { picture: YARD, script: SCRIPT, settings });
  const client = await join(t, url);
  assert.equal(client.self?.maxHealth, 40);
  client.send("grow", 250);
  await eventually("it has grown", () => client.self?.maxHealth === 250);
  await eventually("it is drawn so", () => client.frame().self?.maxHealth === 250);
  assert.equal(client.self.health, 40);
});

test("a spectator follows a player to another level, and stops", async (t) => {
  const url = await serveSkirmish(t);
  const [player, spectator] = [await join(t, url), await join(t, url, { spectator: true })];
  const id = player.self?.id ?? NaN;
  spectator.follow(id);
  await eventually("it follows", () => spectator.following === id);
  player.send("go", { x: 64, y: 40, level: "cellar" });
  await eventually("the camera is in the cellar", () => {
    const { level, following, entities } = spectator.frame();
    return level.name === "cellar" && following === id && entities.some((it) => it.id === id);
  });
  spectator.follow(0);
  await eventually("it has stopped", () => spectator.following === 0);
});
