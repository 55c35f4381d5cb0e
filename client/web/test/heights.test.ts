import assert from "node:assert/strict";
import { test } from "node:test";

import { create, toBinary } from "@bufbuild/protobuf";

import { ISOMETRIC } from "../page/draw/isometric/columns.js";
import { skyline } from "../page/draw/raised/edges.js";
import { backToFront } from "../page/draw/raised/order.js";
import { chain, isAnticlockwise } from "../page/draw/sectors/loops.js";
import { WorldDataSchema, WorldKind } from "../src/generated/world_pb.js";
import { LineEffect, World } from "../src/index.js";

/** A triangle, and to its east a square that is a door. They meet at x = 64. */
function rooms(doorSector = 1): World {
  const line = (x1: number, y1: number, x2: number, y2: number, front: number) => ({
    x1,
    y1,
    x2,
    y2,
    front,
  });
  const lines = [
    line(0, 64, 64, 0, 0),
    { ...line(64, 0, 64, 64, 0), back: doorSector, effect: LineEffect.DOOR },
    line(64, 64, 0, 64, 0),
    ...[line(64, 0, 128, 0, 1), line(128, 0, 128, 64, 1), line(128, 64, 64, 64, 1)],
  ];
  const map = { tileWidth: 64, tileHeight: 64, columns: 2, rows: 1, kinds: [{}], runs: [2, 0] };
  const data = create(WorldDataSchema, {
    kind: WorldKind.SECTORS,
    tickRate: 25,
    buttons: ["jump", "attack", "block"],
    entityKinds: [{ character: { buttons: 5 } }],
    levels: [{ map, sectors: { lines, sectors: [{ ceiling: 128 }, {}] } }],
  });
  return new World(toBinary(WorldDataSchema, data));
}

test("a point's sector is found, and so is what a line moves", () => {
  const { sectors } = rooms().startLevel;
  const points = [
    [50, 50],
    [10, 10],
    [64, 30],
    [100, 1],
    [100, 70],
    [-5, 30],
    [200, 30],
  ] as const;
  assert.deepEqual(
    points.map(([x, y]) => sectors?.sectorAt({ x, y })),
    [0, undefined, 1, 1, undefined, undefined, undefined],
  );
  assert.deepEqual([...(sectors?.movers ?? [])], [[1, LineEffect.DOOR]]);
  assert.throws(() => rooms(2), { code: "bad_response" });
});

test("buttons go by name", () => {
  const world = rooms();
  assert.deepEqual(world.playerButtons, ["jump", "block"]);
  assert.equal(world.bitsOf(["block", "attack"]), 6);
  assert.throws(() => world.bitsOf(["fly"]), { code: "bad_value", message: /jump, attack, block/ });
});

test("the ground under a point of an isometric picture is the point that was drawn there", () => {
  assert.deepEqual(ISOMETRIC.at({ x: 32, y: 0 }, 10), { x: 32, y: 6 });
  assert.deepEqual(ISOMETRIC.onGround(ISOMETRIC.at({ x: 5, y: -9 })), { x: 5, y: -9 });
});

test("only what is below an edge is hidden", () => {
  const box = { x: 0, y: 0, width: 10, height: 10 };
  const level = (left: number, right: number, y: number) =>
    [
      { x: left, y },
      { x: right, y },
    ] as const;
  assert.equal(skyline(box, [level(0, 10, 11), level(20, 30, 0)]), undefined);
  const outline = skyline(box, [level(5, 20, 4), level(-9, 20, 8)]);
  assert.deepEqual(
    outline?.map(({ x, y }) => [Math.round(x), y]),
    [
      [0, 0],
      [0, 8],
      [5, 8],
      [5, 4],
      [10, 4],
      [10, 0],
    ],
  );
});

test("a wide platform is drawn after what is under it and before what is on it", () => {
  const bulk = (name: string, x: number, size: number, elevation: number) => ({
    name,
    x,
    y: x,
    width: size,
    height: size,
    elevation,
    depth: 8,
  });
  const [rider, platform, under] = [
    bulk("rider", 0, 16, 48),
    bulk("platform", 0, 128, 40),
    bulk("under", 100, 16, 0),
  ];
  const order = backToFront([rider, platform, under], new Set([platform]), () => true);
  assert.deepEqual(
    order.map(({ name }) => name),
    ["under", "platform", "rider"],
  );
});

test("walls are joined into runs, and a pillar is told from a room", () => {
  const [a, b, c] = [
    { x: 0, y: 0 },
    { x: 9, y: 0 },
    { x: 9, y: 9 },
  ];
  const room = [
    { from: b, to: c },
    { from: a, to: b },
    { from: c, to: a },
  ];
  const pillar = room.map(({ from, to }) => ({ from: to, to: from }));
  assert.deepEqual(
    [room, pillar].map((it) => chain(it).map(isAnticlockwise)),
    [[false], [true]],
  );
  assert.deepEqual(chain(room.slice(0, 2)), [[room[1], room[0]]]);
});
