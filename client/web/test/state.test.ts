import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";

import type { Client, Plain } from "../src/index.js";
import { applyEdits, type Key } from "../src/state.js";
import { join, record, ticks } from "./support/clients.js";
import { YARD } from "./support/pictures.js";
import { proxyTo } from "./support/proxy.js";
import { eventually, serve } from "./support/server.js";

const SCRIPT = `
local orders = {
  count = function(room, first, count) first.private.bag[2].count = count end,
  team = function(room, first, name) first.team = name end,
  story = function(room, first, length) first.properties.story = ("s"):rep(length) end,
  score = function(room, first, score) first.properties.score = score end,
  clear = function(room, first)
    first.private, first.team = {}, nil
    room.properties.round, room.properties.over = nil, true
  end,
}
return {
  on_start = function(room)
    room.properties.round = 1
    room:team("red").properties.plan = "north"
    room:team("blue").properties.flags = 2
  end,
  on_join = function(room, player)
    if room.data.first then return end
    room.data.first, player.team = player, "red"
    player.private.bag = { { count = 1 }, { count = 5 } }
    player.properties.stats = { wins = 3 }
  end,
  on_message = function(room, player, name, value)
    orders[name](room, room.data.first, value)
    player:send("done")
  end,
}`;

const serveGame = (t: TestContext) => serve(t, { picture: YARD, script: SCRIPT });

async function order(client: Client, name: string, value: Plain = null): Promise<void> {
  client.send(name, value);
  await client.next("message");
}

test("edits keep lists as lists, and holes make maps", () => {
  const after = (list: Plain, key: Key, value: Plain) =>
    applyEdits({ list }, [{ path: ["list", key], value }]).list;
  const holed = new Map([[2, "b"]]);
  assert.deepEqual(after([], 1, "a"), ["a"]);
  assert.deepEqual(after(["a", "b"], 2, null), ["a"]);
  assert.deepEqual(after(["a", "b"], 1, null), holed);
  assert.deepEqual(after(holed, 1, "a"), ["a", "b"]);
  assert.deepEqual(after(new Map<Key, Plain>([...holed, ["n", 1]]), 2, null), { n: 1 });
  assert.deepEqual(Object.keys(after({}, "__proto__", { polluted: true }) ?? {}), ["__proto__"]);
  assert.deepEqual(applyEdits({ 1: "a" }, [{ path: [1], value: null }]), {});
  assert.deepEqual(applyEdits({}, [{ path: [], value: ["a"] }]), { 1: "a" });
});

test("state is there on joining, and a change replaces only what is on its path", async (t) => {
  const client = await join(t, (await serveGame(t)).url);
  const before = client.state;
  const bag = [{ count: 1 }, { count: 5 }];
  assert.deepEqual(before, { room: { round: 1 }, team: { plan: "north" }, private: { bag } });
  assert.equal(client.team, "red");
  await ticks(client, 2);

  const changes = record(client, "change");
  await order(client, "count", 4);
  assert.deepEqual(
    changes.map(({ table, paths }) => [table, paths]),
    [["private", [["bag", 2, "count"]]]],
  );
  const [was, is] = [before.private.bag, client.state.private.bag] as Plain[][];
  assert.deepEqual([was, is], [bag, [{ count: 1 }, { count: 4 }]]);
  assert.equal(was?.[0], is?.[0]);
  assert.equal(client.state.room, before.room);

  await order(client, "team", "blue");
  assert.deepEqual([client.team, client.state.team], ["blue", { flags: 2 }]);
});

test("properties are whole, and tell of changes, whether they are small or large", async (t) => {
  const client = await join(t, (await serveGame(t)).url);
  const changes = record(client, "change");
  for (const length of [10, 100_000, 20]) {
    const story = "s".repeat(length);
    await order(client, "story", length);
    await eventually("the story", () => client.self?.properties.story === story);
    await order(client, "score", length);
    await eventually("the score", () => client.self?.properties.score === length);
    const expected = { stats: { wins: 3 }, story, score: length };
    assert.deepEqual(client.self?.properties, expected);
    assert.deepEqual(client.frame().self?.properties, expected);
    assert.deepEqual(changes.at(-1)?.paths, [["score"]]);
    assert.equal(changes.at(-1)?.entity, client.self.id);
  }
});

test("a resumed client has just the current state, and hears of what has gone", async (t) => {
  const server = await serveGame(t);
  const proxy = await proxyTo(t, server.url);
  const client = await join(t, proxy.url);
  const other = await join(t, server.url);
  assert.deepEqual(other.state, { room: { round: 1 }, team: {}, private: {} });
  const changes = record(client, "change");
  proxy.cut();
  await order(other, "clear");
  proxy.mend();
  await eventually("the resume", () => changes.some(({ paths }) => paths[0]?.[0] === "over"));
  assert.deepEqual(client.state, { room: { over: true }, team: {}, private: {} });
  assert.equal(client.team, undefined);
  assert.deepEqual(
    new Set(changes.map(({ table }) => table)),
    new Set(["room", "team", "private"]),
  );
});
