import assert from "node:assert/strict";
import { test } from "node:test";

import type { Entity, Spot } from "../src/index.js";
import { Riders } from "../src/riders.js";
import { join, ticks } from "./support/clients.js";
import { eventually, ROOT, run } from "./support/server.js";

test("at 150 ms, another who stands on a moving platform is drawn still on it", async (t) => {
  const { url } = await run(t, [`${ROOT}/client/web/test/games/lift/game.toml`]);
  const rider = await join(t, url);
  await eventually("the rider has landed", () => rider.self?.y === 160 - (rider.self?.height ?? 0));
  const watcher = await join(t, url);
  watcher.conditions.delayMs = 150;
  const offsetIn = (entities: Entity[]) => {
    const [other, lift] = [
      entities.find(({ id }) => id === rider.self?.id),
      entities.find(({ kind }) => kind.platform),
    ];
    return { along: (other?.x ?? NaN) - (lift?.x ?? NaN), lift: lift?.x };
  };
  await ticks(watcher, 20);

  const places = new Set<number | undefined>();
  while (places.size < 40) {
    const [drawn, told] = [watcher.frame().entities, [...watcher.entities.values()]].map(offsetIn);
    const off = Math.abs((drawn?.along ?? NaN) - (told?.along ?? NaN));
    assert.ok(off <= 1, `drawn ${off} px off`);
    places.add(drawn?.lift);
    await ticks(watcher, 1);
  }
});

function body(id: number, fields: Partial<Entity>, kind = {}): Entity {
  const size = { width: 10, height: 10, depth: 10 };
  const rest = { x: 0, y: 0, elevation: 0, level: 0, moveState: "stand" };
  const collision = { solid: true, layers: 1, ignores: 0, glideTicks: 0 };
  return { id, kind, ...size, ...rest, ...collision, ...fields } as Entity;
}

const LIFT = body(1, { y: 100, width: 100 }, { platform: {} });
const AHEAD = new Map<number, Spot>([[1, { x: 30, y: 95, elevation: 0 }]]);

test("a stack of riders is carried whole, and a bystander is not", () => {
  const [top, bottom, beside] = [
    body(2, { y: 80 }),
    body(3, { y: 90 }),
    body(4, { x: 100, y: 90 }),
  ];
  const places = new Riders("side-view").place([top, bottom, beside, LIFT], AHEAD, 0);
  assert.deepEqual(
    [2, 3, 4].map((id) => places.get(id)),
    [{ x: 30, y: 75, elevation: 0 }, { x: 30, y: 85, elevation: 0 }, undefined],
  );
});

/** How far from its place a body is drawn, frame by frame, as the lift moves under it. */
function shiftsOver(lift: number[], at: (liftX: number) => Entity): number[] {
  const riders = new Riders("side-view");
  return lift.map((x, frame) => {
    const thing = at(x);
    const posed = new Map([[1, { x: x + 30, y: 100, elevation: 0 }]]);
    return (riders.place([{ ...LIFT, x }, thing], posed, frame * 200).get(2) ?? thing).x - thing.x;
  });
}

test("what a platform only passes under is drawn still", () => {
  const things = {
    "floating coin": body(2, { solid: false }),
    "anchored post": body(2, {}),
    "player who ignores its layer": body(2, { isPlayer: true, ignores: 1 }),
  };
  for (const [name, thing] of Object.entries(things)) {
    // It comes, rests and goes back.
    const shifts = shiftsOver([0, 20, 40, 40, 40, 20], () => ({ ...thing, x: 110, y: 90 }));
    assert.deepEqual(shifts, [0, 0, 0, 0, 0, 0], name);
  }
  const ghost = (liftX: number) => body(2, { solid: false, x: 80 - liftX, y: 90 });
  assert.deepEqual(shiftsOver([0, 10, 20], ghost), [0, 0, 0]);
});

test("a coin that has fallen on a platform rides it, as does one who walks against it", () => {
  const coin = (x: number) => body(2, { solid: false, x, y: 90 });
  assert.deepEqual(shiftsOver([0, 10, 20, 20, 10], coin).slice(1), [30, 30, 30, 30]);
  const walker = () => body(2, { isPlayer: true, x: 50, y: 90 });
  assert.deepEqual(shiftsOver([0, 10, 20], walker), [30, 30, 30]);
});

test("an isometric rider is carried along both axes", () => {
  const places = new Riders("isometric").place(
    [LIFT, body(2, { y: 100, elevation: 10 })],
    AHEAD,
    0,
  );
  assert.deepEqual(places.get(2), { x: 30, y: 95, elevation: 10 });
});

test("nobody is jerked aside by landing, hopping or stepping off", () => {
  const riders = new Riders("side-view");
  let now = 0;
  const shifts = (fields: Partial<Entity>) =>
    Array.from({ length: 5 }, () => {
      const rider = body(2, fields);
      return (riders.place([LIFT, rider], AHEAD, (now += 50)).get(2) ?? rider).x - rider.x;
    });
  assert.deepEqual(shifts({ y: 50, moveState: "fall" }), [0, 0, 0, 0, 0]);
  assert.deepEqual(shifts({ y: 90 }), [7.5, 15, 22.5, 30, 30]);
  assert.deepEqual(shifts({ y: 50, moveState: "jump" }), [30, 30, 30, 30, 30]);
  assert.deepEqual(shifts({ x: 100, y: 90 }), [22.5, 15, 7.5, 0, 0]);
});
