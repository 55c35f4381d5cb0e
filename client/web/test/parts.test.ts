import assert from "node:assert/strict";
import { test } from "node:test";

import { create, type MessageInitShape } from "@bufbuild/protobuf";

import { byKeyword, noise } from "../page/draw/colours.js";
import { traceOutlines } from "../page/draw/tiles/outline.js";
import { SnapshotSchema } from "../src/generated/game_pb.js";
import { EntityKindSchema } from "../src/generated/world_pb.js";
import { type Plain, World } from "../src/index.js";
import { HeldInput } from "../src/input.js";
import { DelayLine } from "../src/net/delay_line.js";
import { writePlain } from "../src/plain.js";
import { Pacer } from "../src/time/pacer.js";
import { ServerClock } from "../src/time/server_clock.js";
import { History } from "../src/world/history.js";
import { View } from "../src/world/view.js";
import { eventually } from "./support/server.js";

const TICK_MS = 1000 / 30;

const NAMES = {
  entityKinds: [create(EntityKindSchema, { character: { maxHealth: 100 } })],
  moveStates: ["stand", "run", "jump"],
  actionStates: ["idle", "attack"],
};

type Change = MessageInitShape<typeof SnapshotSchema>;

function historyOf(...changes: Change[]): History {
  const [view, history] = [new View(NAMES), new History(30)];
  changes.forEach((change, at) => {
    history.add(at + 1, { x: 0, y: 0, elevation: 0 }, view.apply(create(SnapshotSchema, change)));
  });
  return history;
}

const put = (fields: object): Change => ({ entities: [{ slot: 9, id: 1, ...fields }] });
const step = (x: number): Change => ({
  moved: Uint8Array.of(0, 2),
  places: [(8192 + x) | (8192 << 14)],
});
const xs = (history: History, ...ticks: number[]) =>
  ticks.map((it) => history.at(it).entities[0]?.x);

test("an entity is shown between its snapshots, and rests where none mentions it", () => {
  const history = historyOf(put({}), {}, step(-4), {}, { removed: [9] });
  assert.deepEqual(xs(history, 0, 1.5, 2.25, 3, 4, 5), [0, 0, -1, -4, -4, undefined]);
});

const posed = (stances: number[], states: number[] = []): Change => ({
  moved: Uint8Array.of(0, 2),
  places: [(8192 | (8192 << 14) | (1 << 31)) >>> 0],
  stances,
  states,
});

test("elevation is interpolated, and states stay until others are sent", () => {
  const [aimSouth, downThree, upFive] = [64 << 1, 5 << 9, 10 << 9];
  const jumpingAttack = 2 | (1 << 5) | (1 << 10) | (80 << 12);
  const history = historyOf(
    put({ health: 100 }),
    posed([1 | aimSouth | downThree], [jumpingAttack]),
    posed([upFive]),
    step(1),
  );
  const shown = (tick: number) => {
    const { elevation, aim, moveState, actionState, stage, health } =
      history.at(tick).entities[0] ?? {};
    return [elevation, aim, moveState, actionState, stage, health];
  };
  assert.deepEqual(shown(1), [0, 0, "stand", "idle", "none", 100]);
  assert.deepEqual(shown(2), [-3, Math.PI / 2, "jump", "attack", "build_up", 80]);
  assert.deepEqual(shown(2.5), [1, 0, "jump", "attack", "build_up", 80]);
  assert.deepEqual(shown(4), [5, 0, "jump", "attack", "build_up", 80]);
  for (const change of [posed([]), posed([1]), posed([0, 0]), posed([0], [0])]) {
    assert.throws(() => historyOf(put({}), change), { code: "protocol_error" });
  }
});

test("a jump is never interpolated", () => {
  assert.deepEqual(xs(historyOf(put({}), put({ x: 8, jumps: 1 })), 1, 1.1, 2), [0, 8, 8]);
});

test("a tile mover glides for its own number of ticks", () => {
  const history = historyOf(put({ glideTicks: 4 }), step(32), {}, {}, {}, {});
  assert.deepEqual(xs(history, 1, 2, 3.5, 5, 6), [0, 8, 20, 32, 32]);
});

test("nonsense from a server is refused by name", () => {
  for (const change of [step(1), put({ slot: 2048 }), put({ kind: 1 }), { places: [1] }]) {
    assert.throws(() => historyOf(change), { code: "protocol_error" });
  }
  for (const bytes of [[], [0xff], [0x0a, 0]]) {
    assert.throws(() => new World(Uint8Array.from(bytes)), { code: "bad_response" });
  }
});

test("the shown tick runs evenly and never runs dry, through jitter and a drifting clock", () => {
  const clock = new ServerClock(TICK_MS);
  const arrival = (tick: number) => 5000 + tick * TICK_MS * 1.002 + noise(tick, 0) * 30;
  let [newest, last] = [1, 0];
  clock.observe(1, arrival(1));
  for (let frame = 0; frame < 2000; ++frame) {
    const now = arrival(1) + frame * 16;
    while (arrival(newest + 1) <= now) clock.observe(++newest, arrival(newest));
    const shown = clock.shownTick(now);
    if (frame > 120) {
      assert.ok(shown < newest && shown > newest - 3, `frame ${frame} shows ${shown} of ${newest}`);
      assert.ok(Math.abs(((shown - last) * TICK_MS) / 16 - 1) < 0.101, `frame ${frame} lurches`);
    }
    last = shown;
  }
});

test("inputs keep the server's buffer from emptying or overflowing", () => {
  for (const serverPace of [0.99, 1, 1.01]) {
    const pacer = new Pacer(TICK_MS, 0);
    let [depth, nextTick] = [0, 10];
    for (let now = 0; now < 60_000; ++now) {
      if (noise(now, 1) < 0.005) pacer.hurry(now);
      while (pacer.take(now, false) !== undefined) ++depth;
      if (now < nextTick) continue;
      assert.ok(depth >= 1 && depth <= 6, `${depth} are waiting at ${now} ms`);
      pacer.observe(--depth);
      nextTick += TICK_MS * serverPace;
    }
  }
});

test("a long stall is not made up for", () => {
  const pacer = new Pacer(TICK_MS, 0);
  let count = 0;
  while (pacer.take(10_000, false) !== undefined) ++count;
  assert.ok(count >= 3 && count <= 4);
});

test("a press between two ticks is not lost", () => {
  const held = new HeldInput();
  assert.equal(held.set({ stickX: -3, buttons: 1 << 31, aim: NaN }), true);
  assert.equal(held.set({ aim: -Math.PI / 2 }), false);
  assert.deepEqual(held.take(), { stickX: -127, stickY: 0, buttons: 2 ** 31, aim: 49152 });
  assert.deepEqual(held.take(), { stickX: 0, stickY: 0, buttons: 0, aim: 49152 });
});

test("a second press between two ticks is a second press, and due east is not no aim", () => {
  const held = new HeldInput();
  held.set({ buttons: 1 });
  assert.deepEqual(held.take(), { stickX: 0, stickY: 0, buttons: 1, aim: 0 });
  for (const buttons of [0, 1, 0]) held.set({ buttons, aim: 0 });
  assert.deepEqual(
    [held.take(), held.take(), held.take()].map(({ buttons, aim }) => [buttons, aim]),
    [
      [0, 1],
      [1, 1],
      [0, 1],
    ],
  );
});

test("data that the wire cannot hold is refused", () => {
  const loop: Plain[] = [];
  loop.push(loop);
  for (const value of [loop, 2n ** 63n, new Map([[0.5, 1]])]) {
    assert.throws(() => writePlain(value), { code: "bad_value" });
  }
});

test("a lost frame holds up those behind it", async () => {
  const conditions = { delayMs: 0, loss: 1 };
  const line = new DelayLine(conditions);
  const order: number[] = [];
  line.pass(() => order.push(1));
  conditions.loss = 0;
  line.pass(() => order.push(2));
  assert.notEqual(order[0], 2);
  await eventually("both arrive", () => order.length === 2);
  assert.deepEqual(order, [1, 2]);
});

test("outlines enclose exactly what is in, holes and all", () => {
  for (let seed = 0; seed < 200; ++seed) {
    const bits = Uint8Array.from({ length: 63 }, (_, at) => Number(noise(seed, at) < 0.6));
    let area = 0;
    for (const loop of traceOutlines({ width: 9, height: 7, bits })) {
      loop.forEach((to, at) => (area += ((loop.at(at - 1)?.x ?? NaN) - to.x) * to.y));
    }
    assert.equal(area, bits.filter(Boolean).length, `seed ${seed}`);
  }
});

test("a tile's look goes by the whole words of its name", () => {
  const table: [string, number][] = [["tree bush", 1]];
  const names = ["OakTree", "tall_trees2", "Bush", "street"];
  assert.deepEqual(
    names.map((name) => byKeyword(table, name)),
    [1, 1, 1, undefined],
  );
});
