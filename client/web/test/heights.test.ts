import assert from "node:assert/strict";
import { test } from "node:test";

import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";

import { ISOMETRIC } from "../page/draw/isometric/terrain.js";
import { skyline } from "../page/draw/raised/horizon.js";
import { backToFront } from "../page/draw/raised/order.js";
import { chain, isAnticlockwise } from "../page/draw/sectors/loops.js";
import { ClientPacketSchema, ServerPacketSchema } from "../src/generated/game_pb.js";
import { WorldDataSchema, WorldKind } from "../src/generated/world_pb.js";
import { LineEffect, World } from "../src/index.js";
import { HeldInput } from "../src/input.js";
import { Session } from "../src/session.js";
import { Stats } from "../src/stats.js";

const TICK_MS = 40;
const fixed = (pixels: number) => BigInt(pixels * 65536);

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
    tickRate: 1000 / TICK_MS,
    buttons: ["jump", "attack", "block"],
    entityKinds: [{ character: { buttons: 5 } }],
    levels: [{ map, sectors: { lines, sectors: [{ ceiling: 128 }, {}] } }],
  });
  return new World(toBinary(WorldDataSchema, data));
}

function sessionOf(world: World) {
  const session = new Session(world, undefined, new Stats(), () => undefined);
  const hear = (snapshot: MessageInitShape<typeof ServerPacketSchema>["snapshot"]) =>
    session.read(
      toBinary(ServerPacketSchema, create(ServerPacketSchema, { snapshot })),
      (snapshot?.tick ?? 0) * TICK_MS,
    );
  return { session, hear };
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

test("a plane goes on from one report, stops at its end, and turns at the next", () => {
  const world = rooms();
  const { session, hear } = sessionOf(world);
  const door = (ceiling: number, to: number) => [
    {
      sector: 1,
      ceiling: fixed(ceiling),
      travel: { ceiling: true, to: fixed(to), speed: fixed(2) },
    },
  ];
  hear({ tick: 10, sectors: door(2, 7) });
  hear({ tick: 20, sectors: door(5, 0) });
  assert.deepEqual(
    [8, 9.5, 10, 11.25, 13, 19, 20, 21.5, 99].map(
      (tick) => session.planesAt(world.startLevel, tick).get(1)?.ceiling,
    ),
    [0, 1, 2, 4.5, 7, 7, 5, 2, 0],
  );
  assert.throws(() => hear({ tick: 21, sectors: [{ sector: 2 }] }), { code: "protocol_error" });
});

test("an input claims the tick of the frame that is on screen", () => {
  const { session, hear } = sessionOf(rooms());
  const claimed = (now: number) => {
    const bytes = session.writeInputs(new HeldInput(), now) ?? assert.fail("no input is due");
    return fromBinary(ClientPacketSchema, bytes).inputs.at(-1)?.shownTick;
  };
  for (let tick = 1; tick <= 10; ++tick) hear({ tick });
  const drawn = Math.round(session.frame(10 * TICK_MS).tick);
  for (let tick = 11; tick <= 14; ++tick) hear({ tick });
  assert.equal(claimed(14 * TICK_MS), drawn);
  for (let tick = 15; tick <= 30; ++tick) hear({ tick });
  assert.equal(
    claimed(30 * TICK_MS),
    drawn + 20,
    "with nothing drawn for long, it goes by the clock",
  );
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
