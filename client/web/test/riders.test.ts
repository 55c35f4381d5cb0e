import assert from "node:assert/strict";
import { test } from "node:test";

import type { Entity } from "../src/index.js";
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
