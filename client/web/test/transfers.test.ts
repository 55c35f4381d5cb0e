import assert from "node:assert/strict";
import { test } from "node:test";

import { Client, Lobby, type Seat } from "../src/index.js";
import { join, record, ticks } from "./support/clients.js";
import { proxyTo, refusal } from "./support/proxy.js";
import { eventually } from "./support/server.js";
import { lockStore, serveWithStore } from "./support/travel.js";

const arrival = (client: Client, world: string) =>
  eventually(`it is in the ${world}`, () => {
    assert.equal(client.ending, undefined);
    return client.status === "connected" && client.state.room[world] === "here";
  });

test("a transfer leads to a clean session in another kind of world", async (t) => {
  const { url } = await serveWithStore(t);
  const client = await join(t, url, {}, { reconnectSeconds: 0 });
  const first = client.seat;
  await arrival(client, "hub");
  const told: string[] = [];
  client.on("status", (status) => told.push(status));
  client.on("moved", ({ from, to }) => told.push(`${from.world} to ${to.world}`));
  client.on("message", ({ name, value }) => told.push(`${name} ${JSON.stringify(value)}`));
  client.send("earn");
  client.send("go", { world: "pit" });
  await eventually("it is greeted", () => told.at(-1)?.includes("the pit"));
  assert.deepEqual(told.slice(-5), [
    'farewell "hub"',
    "moving",
    "hub to pit",
    "connected",
    'arrived {"gift":"rope","text":"Welcome to the pit"}',
  ]);
  assert.deepEqual([client.world.kind, client.world.tickRate], ["side-view", 10]);
  assert.deepEqual(client.state, { room: { pit: "here" }, team: {}, private: { coins: 1 } });
  assert.deepEqual([client.seat.guest, client.seat.resume], [first.guest, first.resume]);

  const start = await eventually("it sees itself", () => client.self);
  client.setInput({ stickX: 1 });
  await eventually("it walks", () => (client.self?.x ?? 0) > start.x);
  assert.ok(client.frame().predicted);
});

test("a room may send a player on as they join", async (t) => {
  const { url } = await serveWithStore(t);
  const client = await join(t, url, { world: "relay" });
  await arrival(client, "pit");
  const moves = record(client, "moved");
  client.send("go", { world: "relay" });
  await eventually("it is back", () => moves.at(-1)?.to.world === "pit");
});

test("behind a proxy it keeps its address, and tries again while the server is busy", async (t) => {
  const proxy = await proxyTo(t, (await serveWithStore(t)).url);
  const client = await join(t, proxy.url);
  const refused = proxy.intercept("/v1/join", refusal(503, "store_unavailable"));
  client.send("go", { world: "pit" });
  await refused;
  await arrival(client, "pit");
  assert.equal(client.url, `${proxy.url}/`);
});

test("it goes to another address if it is told to, with nothing but its resume secret", async (t) => {
  const { url } = await serveWithStore(t, { SIDESTEP_SERVER_JOIN_KEY: "the-key" });
  const proxy = await proxyTo(t, url);
  const seat = await new Lobby(url).reserve({}, "the-key");
  // The server goes by `url`, and this seat says that it came from one that goes by the proxy's.
  const websocket_url = seat.websocket_url.replace(/^.*(?=\/v1)/, proxy.url);
  const client = await Client.connect(proxy.url, { ...seat, websocket_url }, { token: "a.b.c" });
  t.after(() => client.leave());
  const fetched = t.mock.method(globalThis, "fetch");
  client.send("go", { world: "pit" });
  await arrival(client, "pit");
  assert.equal(client.url, `${url}/`);
  const posts = fetched.mock.calls.filter(({ arguments: [, init] }) => init?.method === "POST");
  assert.deepEqual(
    posts.map(({ arguments: [to, init] }) => [to, init?.headers, init?.body]),
    [[new URL(`${url}/v1/join`), {}, JSON.stringify({ resume: seat.resume, protocol: 1 })]],
  );
});

test("a transfer never leads from https to http, nor to what is no URL", () => {
  const lobby = new Lobby("https://game.example/one");
  const seat = { websocket_url: "ws://10.0.0.1:7777/v1/play?ticket=t" } as Seat;
  assert.equal(lobby.afterMove(seat, ""), lobby);
  assert.equal(lobby.afterMove(seat, "http://10.0.0.1:7777"), lobby);
  assert.equal(lobby.afterMove(seat, "https://two.example").url, "https://two.example/");
  for (const url of ["http://two.example", "javascript:alert(1)"])
    assert.throws(() => lobby.afterMove(seat, url), { code: "bad_url" });
});

test("through a pause it stays connected and stands still, and then it plays on", async (t) => {
  const { url, folder } = await serveWithStore(t, { SIDESTEP_STORE_PAUSE_SECONDS: "1" });
  const client = await join(t, url);
  const [pauses, statuses] = [record(client, "pause"), record(client, "status")];
  const unlock = await lockStore(t, folder);
  client.send("earn");
  await eventually("it pauses", () => client.paused);
  const [tick, bytes, start] = [client.tick, client.stats.bytesDown, client.frame().predicted];
  client.setInput({ stickX: 1 });
  // The server says so once a second, so this outlasts the three seconds of silence that end a connection.
  for (let count = 0, heard = bytes; count < 4; ++count, heard = client.stats.bytesDown)
    await eventually("it hears again", () => client.stats.bytesDown > heard);
  assert.deepEqual(
    [client.tick, client.serverTick(), client.frame().predicted],
    [tick, tick, start],
  );

  unlock();
  await ticks(client, 5);
  await eventually("it walks", () => (client.self?.x ?? 0) > (start?.x ?? Infinity));
  assert.deepEqual([pauses, statuses], [[{ paused: true }, { paused: false }], []]);
});
