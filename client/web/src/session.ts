import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";

import type { Hit, Tell } from "./events.js";
import { composeFrame, type Frame } from "./frame.js";
import {
  ClientPacketSchema,
  Hit_Outcome,
  type ServerMessage,
  type ServerPacket,
  ServerPacketSchema,
  type Snapshot,
  type TileChanges,
} from "./generated/game_pb.js";
import type { HeldInput } from "./input.js";
import { endingFor } from "./net/connection.js";
import { readPlain } from "./plain.js";
import type { Predictor } from "./predict/predictor.js";
import { Riders } from "./riders.js";
import type { Stats } from "./stats.js";
import { Pacer } from "./time/pacer.js";
import { ServerClock } from "./time/server_clock.js";
import { History } from "./world/history.js";
import type { Level } from "./world/level.js";
import { PlaneHistory, type Planes } from "./world/planes.js";
import { isSameStates } from "./world/states.js";
import { type Entity, unreadable, View } from "./world/view.js";
import type { World } from "./world/world.js";

/** Send times are kept for this many inputs. */
const TIMED_INPUTS = 512;
/** A frame is taken to be on screen until the next is asked for, or for this long. */
const ON_SCREEN_MS = 250;
const OUTCOMES: Partial<Record<number, Hit["outcome"]>> = {
  [Hit_Outcome.BLOCKED]: "blocked",
  [Hit_Outcome.DODGED]: "dodged",
};

export function writePacket(packet: MessageInitShape<typeof ClientPacketSchema>): Uint8Array {
  return toBinary(ClientPacketSchema, create(ClientPacketSchema, packet));
}

/** One connection's side of the protocol, from bytes to frames and back. It has no socket or clock. */
export class Session {
  /** The player's own entity; 0 for a spectator. */
  entityId = 0;
  /** As of `newest`. */
  entities: ReadonlyMap<number, Entity> = new Map();
  newest: Snapshot | undefined;
  readonly clock: ServerClock;
  readonly riders: Riders;

  readonly #view: View;
  readonly #history: History;
  readonly #sentAt: number[] = [];
  readonly #waitingTiles: TileChanges[] = [];
  readonly #planes: PlaneHistory[];
  #drawn = { tick: 0, at: -Infinity };
  #pacer: Pacer | undefined;
  #sequence = 0;
  #received = 0;

  constructor(
    readonly world: World,
    readonly predictor: Predictor | undefined,
    private readonly stats: Stats,
    private readonly tell: Tell,
  ) {
    this.clock = new ServerClock(1000 / world.tickRate);
    this.riders = new Riders(world.kind);
    this.#view = new View(world);
    this.#planes = world.levels.map(() => new PlaneHistory());
    this.#history = new History(world.tickRate);
  }

  /** Throws a `SidestepError` if the session is over. */
  read(bytes: Uint8Array, now: number): void {
    const { messages, snapshot, disconnect } = decode(bytes);
    for (const message of messages) this.#readMessage(message);
    if (snapshot && snapshot.tick > (this.newest?.tick ?? -1)) this.#readSnapshot(snapshot, now);
    if (disconnect) throw endingFor(disconnect.reason, disconnect.message);
  }

  /** When `writeInputs` will next have something to send. */
  get inputDue(): number {
    return this.#pacer?.due ?? Infinity;
  }

  hurry(now: number): void {
    this.#pacer?.hurry(now);
  }

  /** A packet of the inputs that are due, if any are. They are predicted at once. */
  writeInputs(held: HeldInput, now: number): Uint8Array | undefined {
    const inputs = [];
    for (let due; (due = this.#pacer?.take(now, held.isIdle)) !== undefined;) {
      const input = held.take();
      const sequence = ++this.#sequence;
      this.#sentAt[sequence % TIMED_INPUTS] = now;
      this.predictor?.input(sequence, input, due);
      // The player answers to the picture that they have, however slowly it is being redrawn.
      const isOnScreen = now - this.#drawn.at <= ON_SCREEN_MS;
      const shownTick = Math.round(isOnScreen ? this.#drawn.tick : this.clock.shownTick(now));
      inputs.push({ ...input, sequence, shownTick });
    }
    return inputs.length > 0 ? writePacket({ inputs }) : undefined;
  }

  frame(now: number): Frame {
    const tick = this.clock.shownTick(now);
    this.#drawn = { tick, at: now };
    return composeFrame(this, tick, this.#history.at(tick), now);
  }

  /** The sectors of that level that have moved, as the server had them at `tick`. */
  planesAt(level: Level, tick: number): Map<number, Planes> {
    return this.#planes[level.index]?.at(tick) ?? new Map<number, Planes>();
  }

  #readMessage({ body }: ServerMessage): void {
    switch (body.case) {
      case "welcome":
        this.entityId = body.value.entity;
        break;
      case "chat": {
        const { name, text, entity } = body.value;
        this.tell("chat", { name, text, entity });
        break;
      }
      case "custom":
        this.tell("message", { name: body.value.name, value: readPlain(body.value.value) });
        break;
      case "tileChanges":
        this.predictor?.changeTiles(body.value);
        this.#waitingTiles.push(body.value);
        break;
      case "spentLines":
        this.predictor?.spendLines(body.value);
        break;
      case "hit": {
        const { tick, attacker, target, outcome, damage, killed } = body.value;
        this.tell("hit", {
          tick,
          attacker,
          target,
          damage,
          killed,
          outcome: OUTCOMES[outcome] ?? "landed",
        });
        break;
      }
      case "refusal":
        this.tell("refusal", { code: body.value.code, message: body.value.message });
        break;
      case "draining":
        this.tell("draining", { secondsLeft: body.value.secondsLeft });
        break;
      case "moveChain":
        this.tell("moveChain", body.value);
        break;
      case undefined:
        break;
    }
  }

  #readSnapshot(snapshot: Snapshot, now: number): void {
    const { tick, x, y, elevation } = snapshot;
    if (!this.world.levels[snapshot.level]) throw unreadable("a level that the world lacks");
    const [before, previous] = [this.entities, this.newest];
    this.entities = this.#view.apply(snapshot);
    this.newest = snapshot;
    this.clock.observe(tick, now);
    this.#history.add(tick, { x, y, elevation }, this.entities);
    const moved = this.#changeSectors(snapshot);
    (this.#pacer ??= new Pacer(1000 / this.world.tickRate, now)).observe(snapshot.inputDepth);
    const lateInput = this.#measure(snapshot, previous, now);
    const wasCorrected = this.#reconcile(snapshot, now);

    this.#changeTiles(tick);
    for (const [id, entity] of before) if (!this.entities.has(id)) this.tell("vanish", entity);
    for (const [id, entity] of this.entities) {
      const was = before.get(id);
      if (!was) this.tell("appear", entity);
      else if (!isSameStates(was, entity)) this.tell("state", { entity, was });
    }
    for (const change of moved) this.tell("sector", change);
    if (wasCorrected) this.tell("correction", { tick, lateInput });
    this.tell("snapshot", { tick });
  }

  /** Returns whether the server applied anything but one fresh input a tick. */
  #measure(snapshot: Snapshot, previous: Snapshot | undefined, now: number): boolean {
    const { stats } = this;
    const { tick, lastInput, inputDepth } = snapshot;
    stats.snapshots += 1;
    stats.inputDepth = inputDepth;
    stats.interpolationMs = this.clock.delayMs;
    if (lastInput + inputDepth > this.#received) {
      const weight = this.#received === 0 ? 1 : 1 / 8;
      this.#received = lastInput + inputDepth;
      const tookMs = now - (this.#sentAt[this.#received % TIMED_INPUTS] ?? now);
      stats.roundTripMs += (tookMs - stats.roundTripMs) * weight;
    }
    if (!previous?.lastInput) return false;
    const slip = Math.abs(tick - previous.tick - (lastInput - previous.lastInput));
    stats.lateInputs += slip;
    return slip > 0;
  }

  #reconcile(snapshot: Snapshot, now: number): boolean {
    if (!this.predictor) return false;
    const before = this.predictor.corrections;
    this.predictor.reconcile(this.entityId, snapshot, this.entities.values(), now);
    this.stats.corrections += this.predictor.corrections - before;
    return this.predictor.corrections > before;
  }

  #changeSectors({ tick, sectors }: Snapshot): { level: Level; sector: number }[] {
    return sectors.map((change) => {
      const level = this.world.levels[change.level];
      const start = level?.sectors?.sectors[change.sector];
      if (!level || !start) throw unreadable("a sector that the world lacks");
      this.#planes[level.index]?.add(tick, change, start);
      this.predictor?.changeSector(tick, change);
      return { level, sector: change.sector };
    });
  }

  #changeTiles(upToTick: number): void {
    const firstEarly = this.#waitingTiles.findIndex(({ tick }) => tick > upToTick);
    for (const next of this.#waitingTiles.splice(0, firstEarly < 0 ? Infinity : firstEarly)) {
      const { columns, rows, kinds } = next;
      const level = this.world.levels[next.level];
      const cells = columns.map((column, at) => ({ column, row: rows[at] ?? NaN }));
      if (!level || !cells.every((cell, at) => level.setKind(cell, kinds[at] ?? NaN))) {
        throw unreadable("a tile change that is out of range");
      }
      this.tell("tiles", { level, cells });
    }
  }
}

function decode(bytes: Uint8Array): ServerPacket {
  try {
    return fromBinary(ServerPacketSchema, bytes);
  } catch {
    throw unreadable("something other than a ServerPacket");
  }
}
