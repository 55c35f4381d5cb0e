import assert from "node:assert/strict";
import { test } from "node:test";

import { byKeyword, noise } from "../page/draw/colours.js";
import { traceOutlines } from "../page/draw/tiles/outline.js";
import { Core } from "../src/core.js";
import { type Plain, World } from "../src/index.js";
import { DelayLine } from "../src/net/delay_line.js";
import { writePlain } from "../src/plain.js";
import { eventually } from "./support/server.js";

test("a damaged map is refused by name", async () => {
  for (const bytes of [[], [0xff], [0x0a, 0]].map((it) => Uint8Array.from(it))) {
    assert.throws(() => new World(bytes), { code: "bad_response" });
    await assert.rejects(Core.start(bytes, false), { code: "bad_response" });
  }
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
