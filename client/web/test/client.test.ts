import assert from "node:assert/strict";
import { get } from "node:http";
import { test } from "node:test";

import { noise } from "../page/draw/colours.js";
import { Client, Lobby, type Plain } from "../src/index.js";
import { join, record, ticks } from "./support/clients.js";
import { COURSE, GREETER, YARD } from "./support/pictures.js";
import { proxyTo, refusal } from "./support/proxy.js";
import { eventually, serve } from "./support/server.js";

test("players see each other come, move, talk and go", async (t) => {
  const { url } = await serve(t, { picture: YARD });
  const al = await join(t, url, { name: "Al" });
  const [appeared, vanished, heard] = [
    record(al, "appear"),
    record(al, "vanish"),
    record(al, "chat"),
  ];
  al.setInput({ stickY: 1 });
  await eventually("Al has left the spawn", () => al.self?.y === 136);
  const bo = await join(t, url, { name: "Bo" }, { predict: false });
  const id = bo.self?.id ?? 0;

  bo.setInput({ stickX: 1 });
  const shown = () => al.frame().entities.find((entity) => entity.id === id);
  await eventually("Bo is shown between two pixels", () => (shown()?.x ?? 0) % 1 !== 0);
  await eventually("Bo reaches the wall", () => shown()?.x === 200 && bo.frame().self?.x === 200);
  assert.deepEqual([al.isPredicting, bo.isPredicting], [true, false]);
  assert.ok(al.frame().tick <= al.tick && al.serverTick() >= al.tick - 0.001);

  bo.say("héllo");
  bo.leave();
  await eventually("Bo is gone", () => vanished.length > 0);
  assert.deepEqual(
    appeared.map(({ name }) => name),
    ["Al", "Bo"],
  );
  assert.deepEqual(heard, [{ name: "Bo", text: "héllo", entity: id, spectator: false }]);
  assert.throws(() => bo.say("again"), { code: "not_connected" });
});

test("a random walk at 150 ms is predicted exactly", async (t) => {
  const client = await join(t, (await serve(t, { picture: COURSE })).url);
  client.conditions.delayMs = 150;
  const corrections = record(client, "correction");
  const places = new Set<string>();
  client.on("snapshot", () => places.add(`${client.self?.x} ${client.self?.y}`));
  for (let turn = 0; turn < 40; ++turn) {
    const tilt = (axis: number) => Math.round(noise(turn, axis) * 4 - 2) / 2;
    client.setInput(turn < 4 ? { stickX: 1 } : { stickX: tilt(0), stickY: tilt(1) });
    await ticks(client, 5);
  }
  assert.ok(places.size > 50 && client.stats.roundTripMs >= 150);
  assert.deepEqual(
    corrections.filter(({ lateInput }) => !lateInput),
    [],
  );
  t.diagnostic(`corrections, all for late inputs: ${corrections.length}`);
});

test("what only the server knows is corrected, and counted", async (t) => {
  const script = `return { on_message = function(room, player) player:jump_to(100, 100) end }`;
  const client = await join(t, (await serve(t, { picture: YARD, script })).url);
  await ticks(client, 5);
  client.send("whisk");
  await client.next("correction");
  const { self, predicted } = client.frame();
  assert.deepEqual([self?.x, self?.y, predicted], [100, 100, { x: 100, y: 100, elevation: 0 }]);
  assert.equal(client.stats.corrections, 1);
});

test("plain data goes to a script and back, and properties arrive", async (t) => {
  const client = await join(t, (await serve(t, { picture: YARD, script: GREETER })).url);
  const messages = record(client, "message");
  const value: Plain = {
    list: [1, 2.5, "é", true],
    big: 2n ** 62n,
    sparse: new Map([[5, "five"]]),
  };
  client.send("echo", value);
  await eventually("the echo", () => messages.length === 2);
  assert.deepEqual(messages, [
    { name: "welcome", value: { text: "<b>Find the key</b>" } },
    { name: "echo", value },
  ]);
  assert.deepEqual(client.self?.properties, { coins: 3 });
  assert.throws(() => client.send("big", "x".repeat(70_000)), { code: "message_too_large" });
});

test("a changed tile is told of, predicted against, and still there after a drop", async (t) => {
  const script = `return { on_message = function(room) room:tile(1, 3).kind = "wall" end }`;
  const proxy = await proxyTo(t, (await serve(t, { picture: YARD, script })).url);
  const client = await join(t, proxy.url);
  const changes = record(client, "tiles");
  const cell = { column: 1, row: 3 };
  assert.equal(client.frame().level.kindAt(cell)?.solid, false);
  client.send("build");
  await eventually("the change", () => changes.length === 1);

  proxy.cut();
  proxy.mend();
  await eventually("the change again", () => changes.length === 2);
  assert.deepEqual(
    changes.map(({ cells }) => cells),
    [[cell], [cell]],
  );
  assert.equal(client.frame().level.kindAt(cell)?.solid, true);
  client.conditions.delayMs = 150;
  client.setInput({ stickY: 1 });
  await eventually("the player meets it", () => {
    assert.ok((client.frame().predicted?.y ?? NaN) <= 72);
    return client.self?.y === 72;
  });
});

test("a cut or silent connection is resumed, with the same entity", async (t) => {
  const proxy = await proxyTo(t, (await serve(t, { picture: YARD })).url);
  const client = await join(t, proxy.url);
  const statuses = record(client, "status");
  const id = client.self?.id;

  proxy.cut();
  await eventually("it notices", () => statuses.length === 1);
  proxy.mend();
  await eventually("it is back", () => statuses.length === 2);
  proxy.freeze();
  await eventually("it is back again", () => statuses.length === 4);
  assert.deepEqual(statuses, ["reconnecting", "connected", "reconnecting", "connected"]);

  client.setInput({ stickY: 1 });
  await eventually("it walks", () => client.self?.y === 136);
  assert.equal(client.self?.id, id);
});

test("a resume that is turned away for a while, or that arrives late, loses nothing", async (t) => {
  const proxy = await proxyTo(t, (await serve(t, { picture: YARD })).url);
  const client = await join(t, proxy.url);
  const [statuses, id] = [record(client, "status"), client.self?.id];

  const refused = proxy.intercept("/v1/join", refusal(503, "some_new_code"));
  proxy.cut();
  proxy.mend();
  await refused;
  let deliver: () => void = () => undefined;
  void proxy.intercept("/v1/join", (_, forward) => (deliver = forward));
  await eventually("it is back", () => statuses.length === 2);
  assert.equal(client.status, "connected");
  deliver();
  await eventually("it is back again", () => statuses.length === 4 || client.ending);
  assert.deepEqual([client.status, client.self?.id], ["connected", id]);
});

test("an earlier client's seat is taken back, unless the wait is called off", async (t) => {
  const proxy = await proxyTo(t, (await serve(t, { picture: YARD })).url);
  const first = await join(t, proxy.url);
  first.drop();
  proxy.cut();
  const signal = AbortSignal.timeout(50);
  await assert.rejects(Client.resume(proxy.url, first.seat, { signal }), { code: "dropped" });

  const resuming = Client.resume(proxy.url, first.seat);
  proxy.mend();
  const second = await resuming;
  t.after(() => second.leave());
  assert.equal(second.self?.id, first.self?.id);
});

test("it gives up on a server that stays away", async (t) => {
  const proxy = await proxyTo(t, (await serve(t, { picture: YARD })).url);
  const client = await join(t, proxy.url, {}, { reconnectSeconds: 0.3 });
  proxy.cut();
  assert.equal((await client.next("end")).code, "unreachable");
});

test("a backend reserves the seat, and renews it after a drop", async (t) => {
  const { url } = await serve(t, { picture: YARD, variables: { SIDESTEP_JOIN_KEY: "key" } });
  const [backend, proxy] = [new Lobby(url), await proxyTo(t, url)];
  await assert.rejects(Client.join(url), { code: "unauthorized" });
  let renewals = 0;
  const client = await Client.connect(proxy.url, await backend.reserve({ name: "Cy" }, "key"), {
    resume: ({ resume }) => backend.reserve({ resume }, "key").finally(() => ++renewals),
  });
  t.after(() => client.leave());
  proxy.cut();
  proxy.mend();
  await eventually("it is back", () => renewals > 0 && client.status === "connected");
  assert.equal(client.self?.name, "Cy");
});

test("a session that the server ends stays ended", async (t) => {
  const server = await serve(t, { picture: YARD });
  const first = await join(t, server.url);
  const second = await join(t, server.url, { resume: first.seat.resume });
  assert.equal((await eventually("the first ends", () => first.ending)).code, "displaced");

  second.drop();
  const third = await join(t, server.url, { resume: second.seat.resume });
  assert.equal(third.self?.id, first.self?.id);
  await server.admin("POST", `players/${third.seat.player}/kick`);
  assert.equal((await eventually("the third ends", () => third.ending)).code, "kicked");
});

test("a spectator has a camera and no entity", async (t) => {
  const client = await join(t, (await serve(t, { picture: YARD })).url, { spectator: true });
  const { camera, self } = client.frame();
  assert.equal(self, undefined);
  client.setInput({ stickX: 1 });
  await eventually("the camera moves", () => client.frame().camera.x > camera.x);
});

test("a join that cannot work says why", async (t) => {
  const { url } = await serve(t, { picture: YARD });
  await assert.rejects(Client.join(url, { world: "moon" }), {
    code: "unknown_world",
    message: /test/,
  });
  await assert.rejects(Client.join("localhost:7777"), { code: "bad_url" });
  const seat = await new Lobby(url).reserve();
  await assert.rejects(Client.connect(url, { ...seat, protocol: 99 }), {
    code: "protocol_version",
  });
  const stale = { ...seat, websocket_url: `${seat.websocket_url}x` };
  await assert.rejects(Client.connect(url, stale), { code: "denied" });
});

test("the page is compressed only for those who ask, and is cached by its tag", async (t) => {
  const { url } = await serve(t, { picture: YARD });
  const page = await fetch(url);
  assert.equal(page.headers.get("content-encoding"), "gzip");
  assert.match(await page.text(), /^<!doctype html>/);
  assert.match(page.headers.get("content-security-policy") ?? "", /^default-src 'none'/);
  const again = await fetch(url, { headers: { "If-None-Match": page.headers.get("etag") ?? "" } });
  assert.equal(again.status, 304);

  for (const headers of [{}, { "Accept-Encoding": "br, gzip; q=0.0" }]) {
    const encoding = await new Promise((resolve) => {
      get(url, { headers, agent: false }, (answer) =>
        resolve(answer.resume().headers["content-encoding"]),
      );
    });
    assert.equal(encoding, undefined);
  }
});
