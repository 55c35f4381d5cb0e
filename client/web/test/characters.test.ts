import assert from "node:assert/strict";
import { test } from "node:test";

import { noise } from "../page/draw/colours.js";
import { centreOf } from "../page/draw/geometry.js";
import { type Client, LineEffect } from "../src/index.js";
import { join, record, ticks } from "./support/clients.js";
import { LEDGES, RING, TERRACE } from "./support/pictures.js";
import { eventually, ROOT, run, serve } from "./support/server.js";

const ALONE = [
  { kind: "side-view", picture: LEDGES },
  { kind: "isometric", picture: TERRACE },
];

/** Runs and jumps about at 150 ms. Returns the move states that the server told of. */
async function romp(client: Client, say: (text: string) => void): Promise<Set<string>> {
  client.conditions.delayMs = 150;
  await ticks(client, 30);
  const [corrections, states] = [record(client, "correction"), record(client, "state")];
  for (let turn = 0; turn < 36; ++turn) {
    const tilt = (axis: number) => Math.round(noise(turn >> 1, axis) * 2.8 - 1.4);
    client.setInput({ stickX: tilt(0), stickY: tilt(1), buttons: turn % 6 === 5 ? ["jump"] : [] });
    await ticks(client, 5);
  }
  assert.ok(client.isPredicting && client.stats.roundTripMs >= 150);
  // On a busy machine a stalled client sends an input late, and the server moves without it.
  assert.deepEqual(
    corrections.filter(({ lateInput }) => !lateInput),
    [],
  );
  say(`corrections, all for late inputs: ${corrections.length}`);
  return new Set(states.map(({ entity }) => entity.moveState));
}

for (const { kind, picture } of ALONE) {
  test(`running and jumping alone at 150 ms needs no corrections: ${kind}`, async (t) => {
    const client = await join(t, (await serve(t, { picture, settings: `kind = "${kind}"` })).url);
    assert.equal(client.world.kind, kind);
    const states = await romp(client, (text) => t.diagnostic(text));
    for (const state of ["run", "jump", "fall"]) assert.ok(states.has(state), state);
  });
}

test("running alone at 150 ms needs no corrections: sectors", async (t) => {
  const client = await join(t, (await run(t, ["--map", `${ROOT}/config/worlds/keep.udmf`])).url);
  assert.equal(client.world.kind, "sectors");
  assert.ok((await romp(client, (text) => t.diagnostic(text))).has("run"));
});

test("a hit lands at 150 ms, then one is blocked, and both clients see it all", async (t) => {
  const settings = "player = { attack.enabled = true, block.enabled = true }";
  const { url } = await serve(t, { picture: RING, settings });
  const [al, bo] = [await join(t, url, { name: "Al" }), await join(t, url, { name: "Bo" })];
  assert.deepEqual(al.world.playerButtons, ["attack", "block"]);
  const [attacker, target] = [al.self, bo.self];
  assert.ok(attacker && target);
  const aim = attacker.x < target.x ? 0 : Math.PI;
  const seen = [al, bo].map((it) => ({ hits: record(it, "hit"), states: record(it, "state") }));
  al.conditions.delayMs = 150;
  await eventually("Al is shown Bo", () => al.frame().entities.length === 2);
  await ticks(al, 15);

  const strike = async (count: number) => {
    // Shorter than any tick.
    al.setInput({ buttons: ["attack"], aim });
    al.setInput({ aim });
    await eventually("both hear of the hit", () => seen.every(({ hits }) => hits.length === count));
    const isCalm = (it: Client) => it.entities.get(attacker.id)?.actionState === "idle";
    await ticks(al, 2);
    await eventually("the swing is over", () => isCalm(al) && isCalm(bo));
  };
  await strike(1);
  for (const { hits, states } of seen) {
    const of = (id: number) => states.map(({ entity }) => entity).filter((it) => it.id === id);
    assert.deepEqual(
      { ...hits[0], tick: 0 },
      {
        tick: 0,
        attacker: attacker.id,
        target: target.id,
        outcome: "landed",
        damage: 20,
        killed: false,
      },
    );
    assert.ok(
      of(attacker.id).some(
        ({ actionState, stage }) => actionState === "attack" && stage !== "none",
      ),
    );
    assert.ok(
      of(target.id).some(({ actionState, health }) => actionState === "stunned" && health === 80),
    );
  }

  bo.setInput({ buttons: ["block"], aim: aim + Math.PI });
  const guard = () => al.frame().entities.find(({ id }) => id === target.id);
  await eventually(
    "Al is shown the block",
    () => guard()?.actionState === "block" && guard()?.stage === "action",
  );
  await strike(2);
  assert.deepEqual(
    seen.map(({ hits }) => hits[1]?.outcome),
    ["blocked", "blocked"],
  );
});

test("the keep's door opens for one, and a late joiner finds it open", async (t) => {
  const { url } = await run(t);
  const al = await join(t, url, { world: "keep" });
  const { sectors } = al.world.startLevel;
  const door = sectors?.sectorAt({ x: 0, y: -680 }) ?? assert.fail("the door has moved");
  assert.equal(sectors?.movers.get(door), LineEffect.DOOR);
  const gap = (client: Client) => client.frame().planes.get(door)?.ceiling ?? 0;
  const changes = record(al, "sector");

  let isPressing = false;
  al.on("snapshot", () => {
    const { x, y } = al.frame().camera;
    const isLinedUp = Math.abs(x) < 32 && y < -500;
    const angle = Math.atan2((isLinedUp ? -900 : -560) - y, -x);
    // Using it again would shut it.
    isPressing = y < -650 && gap(al) === 0 && !isPressing;
    al.setInput({
      stickX: Math.cos(angle) * 0.6,
      stickY: Math.sin(angle) * 0.6,
      buttons: isPressing ? ["use"] : [],
    });
  });
  await eventually("the server opens it", () => changes.some(({ sector }) => sector === door));
  const bo = await join(t, url, { room: al.seat.room, world: "keep" }, { predict: false });
  await eventually("the late joiner sees it open", () => gap(bo) > 56);
  await eventually("Al is in the hall", () => al.self && centreOf(al.self).y < -720);
});
