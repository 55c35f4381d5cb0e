import type { Core } from "./core.js";
import { Moved, SidestepError } from "./error.js";
import type { Tell } from "./events.js";
import type { Frame } from "./frame.js";
import * as api from "./generated/core.js";
import type { HeldInput } from "./input.js";
import { tellMessage } from "./messages.js";
import type { Properties } from "./plain.js";
import { NO_SCRIPT, SCRIPT_STATES } from "./predicted_script.js";
import { applyEdits, type Change, NO_STATE, readChange } from "./state.js";
import type { Stats } from "./stats.js";
import { type Entity, EntityReader } from "./world/entity.js";
import type { World } from "./world/world.js";

const TOTALS = ["bytesDown", "bytesUp", "snapshots", "corrections", "lateInputs"] as const;

/** One connection's client core, with the package's own types. It has no socket or clock. */
export class Session {
  /** The newest snapshot's; 0 before the first. */
  tick = 0;
  /** The player's own entity; 0 for a spectator. */
  entityId = 0;
  /** As of `tick`. */
  entities: ReadonlyMap<number, Entity> = new Map();
  /** The entity that a spectator's camera follows, or 0. */
  following = 0;
  state = NO_STATE;
  team: string | undefined;
  paused = false;
  predictedScript = NO_SCRIPT;

  /** By id: the properties that have changed since `entities` was read. */
  readonly #newProperties = new Map<number, Readonly<Properties>>();
  /** They are told once `entities` shows them. */
  readonly #entityChanges: Change[] = [];
  readonly #viewReader: EntityReader;
  readonly #frameReader: EntityReader;
  #held: HeldInput | undefined;
  #counted: api.SidestepStats | undefined;
  #isTelling = false;

  constructor(
    readonly world: World,
    readonly core: Core,
    private readonly stats: Stats,
    private readonly tell: Tell,
  ) {
    this.#viewReader = new EntityReader(core, world, (id) => this.#propertiesOf(id));
    this.#frameReader = new EntityReader(core, world, (id) => this.#propertiesOf(id));
  }

  /** Throws a `SidestepError` if the session is over. */
  read(packet: Uint8Array, now: number): void {
    const { core } = this;
    core.withBytes(packet, (...bytes) => core.call("receive", ...bytes, now));
    this.#count();
    this.tellEvents();
  }

  /** Call it after `write` too, since a predicted script may answer an input with a message. */
  tellEvents(): void {
    // A listener may set the input, and what that leads to must wait its turn.
    if (this.#isTelling) return;
    this.#isTelling = true;
    try {
      this.#tellEvents();
    } finally {
      this.#isTelling = false;
    }
  }

  #tellEvents(): void {
    const { core } = this;
    const before = this.entities;
    for (let at; (at = core.call("next_event"));) {
      const event = core.struct(api.SidestepEvent, at);
      if (event.type === api.EVENT_MESSAGE) {
        tellMessage(core.bytes(event.data, event.size), this.tell);
      } else if (event.type === api.EVENT_CHANGE) {
        this.#change(core.bytes(event.data, event.size));
      } else if (event.type === api.EVENT_SCRIPT) {
        this.#readScript(core.text(event.text));
      } else if (event.type === api.EVENT_END) {
        const [code, text] = [core.text(event.code), core.text(event.text)];
        throw code === "moved"
          ? new Moved(text, core.text(event.url))
          : new SidestepError(code, text);
      } else {
        if (this.entities === before) this.#readView();
        this.#tellOf(event, before);
      }
    }
    if (this.paused !== (core.call("is_paused") !== 0)) {
      this.paused = !this.paused;
      this.tell("pause", { paused: this.paused });
    }
    if (this.#entityChanges.length > 0 && this.entities === before) this.#readView();
    for (const change of this.#entityChanges.splice(0)) {
      if (this.entities.has(change.entity)) this.tell("change", change);
    }
  }

  /** Queues the bytes of a ClientMessage, or throws a `SidestepError`. */
  send(message: Uint8Array): void {
    const sent = this.core.withBytes(message, (...bytes) => this.core.call("send", ...bytes));
    if (sent === api.SENT_QUEUE_FULL) throw queueFull();
    if (sent === api.SENT_TOO_LARGE) {
      throw new SidestepError("message_too_large", "a message may be at most 65536 bytes");
    }
  }

  /** The packets of the messages and inputs that are due. Those inputs are predicted at once. */
  write(held: HeldInput, now: number): Uint8Array[] {
    const { core } = this;
    const { stickX = 0, stickY = 0, buttons, aim = NaN } = held;
    if (held !== this.#held) core.call("set_input", stickX, stickY, buttons, aim, now);
    this.#held = held;
    const packets = [];
    for (let at; (at = core.call("next_packet", now));) {
      const { data, size } = core.struct(api.SidestepPacket, at);
      packets.push(core.bytes(data, size));
    }
    this.#count();
    return packets;
  }

  frame(now: number): Frame {
    const { core, world } = this;
    const it = core.struct(api.SidestepFrame, core.call("frame", now));
    const entities = this.#frameReader.read(it);
    const planes = core.array(api.SidestepPlanes, it.planes, it.planesCount);
    return {
      tick: it.tick,
      level: world.levels[it.level] ?? world.startLevel,
      camera: { x: it.cameraX, y: it.cameraY, elevation: it.cameraElevation },
      following: it.following,
      entities,
      planes: new Map(planes.map(({ sector, ...heights }) => [sector, heights])),
      self: entities.find(({ id }) => id === this.entityId),
      predicted: it.isPredicted
        ? { x: it.predictedX, y: it.predictedY, elevation: it.predictedElevation }
        : undefined,
    };
  }

  #propertiesOf(id: number): Readonly<Properties> | undefined {
    return this.#newProperties.get(id) ?? this.entities.get(id)?.properties;
  }

  #change(bytes: Uint8Array): void {
    const { change, edits, team } = readChange(bytes);
    const { table, entity } = change;
    if (table === "entity") {
      this.#newProperties.set(entity, applyEdits(this.#propertiesOf(entity) ?? {}, edits));
      this.#entityChanges.push(change);
      return;
    }
    this.state = { ...this.state, [table]: applyEdits(this.state[table], edits) };
    if (team !== undefined) this.team = team === "" ? undefined : team;
    this.tell("change", change);
  }

  #readScript(problem: string): void {
    const { core, world } = this;
    const namesOn = (track: number) => {
      const names: string[] = [];
      for (let name; (name = core.text(core.call("state_name", track, names.length)));) {
        names.push(name);
      }
      return names;
    };
    [world.moveStates, world.actionStates] = [namesOn(api.TRACK_MOVE), namesOn(api.TRACK_ACTION)];
    const state = SCRIPT_STATES[core.call("script_state")] ?? "none";
    if (state === this.predictedScript.state && problem === this.predictedScript.problem) return;
    this.predictedScript = { state, problem };
    this.tell("predictedScript", this.predictedScript);
  }

  #readView(): void {
    const view = this.core.struct(api.SidestepView, this.core.call("view"));
    const entities = this.#viewReader.read(view, (id, changedTick) =>
      changedTick <= this.tick && !this.#newProperties.has(id) ? this.entities.get(id) : undefined,
    );
    this.entities = new Map(entities.map((entity) => [entity.id, entity]));
    this.#newProperties.clear();
    [this.tick, this.entityId, this.following] = [view.tick, view.selfId, view.following];
  }

  #tellOf(event: api.SidestepEvent, before: Session["entities"]): void {
    const { type, tick, sector } = event;
    const [entity, was] = [this.entities.get(event.entity), before.get(event.entity)];
    const level = this.world.levels[event.level];
    if (type === api.EVENT_VANISH && was) this.tell("vanish", was);
    if (type === api.EVENT_APPEAR && entity) this.tell("appear", entity);
    if (type === api.EVENT_STATE && entity && was) this.tell("state", { entity, was });
    if (type === api.EVENT_SECTOR && level) this.tell("sector", { level, sector });
    if (type === api.EVENT_SNAPSHOT) this.tell("snapshot", { tick });
    if (type === api.EVENT_CORRECTION) {
      const difference = this.core.text(event.text);
      this.tell("correction", { tick, lateInput: event.lateInput !== 0, difference });
    }
    if (type === api.EVENT_TILES && level) {
      const tiles = this.core.array(api.SidestepTile, event.tiles, event.tileCount);
      for (const tile of tiles) level.setKind(tile, tile.kind);
      this.tell("tiles", { level, cells: tiles.map(({ column, row }) => ({ column, row })) });
    }
  }

  /** The core counts for one connection, and `stats` for them all. */
  #count(): void {
    const { stats } = this;
    const latest = this.core.struct(api.SidestepStats, this.core.call("stats"));
    for (const total of TOTALS) stats[total] += latest[total] - (this.#counted?.[total] ?? 0);
    this.#counted = latest;
    stats.inputDepth = latest.inputDepth;
    stats.interpolationMs = latest.interpolationMs || stats.interpolationMs;
    stats.roundTripMs = latest.roundTripMs || stats.roundTripMs;
  }
}

export function queueFull(): SidestepError {
  return new SidestepError("queue_full", "too many messages are waiting to be sent");
}
