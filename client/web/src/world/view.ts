import { SidestepError } from "../error.js";
import type { Entity as WireEntity, Facing, Snapshot } from "../generated/game_pb.js";
import type { EntityKind } from "../generated/world_pb.js";
import type { Box, Point } from "../geometry.js";
import { type Properties, readProperties } from "../plain.js";
import { nameStates, type StateNames, type States } from "./states.js";

const SLOTS = 2048;
const PLACE_REACH = 8192;
const AIM_RADIANS = (2 * Math.PI) / 256;

/** An entity at one moment: a change makes a new one. game.proto says more of each field. */
export interface Entity extends Readonly<Box>, States {
  readonly id: number;
  readonly kind: EntityKind;
  readonly isPlayer: boolean;
  /** Chosen by the player: show it as text, never as markup. */
  readonly name: string;
  readonly facing: Facing;
  /** How high its underside is. */
  readonly elevation: number;
  /** How tall it is; 0 is endlessly. */
  readonly depth: number;
  /** Only its top blocks. */
  readonly oneWay: boolean;
  /** In radians, clockwise from east. At 0, as while it is idle, it aims the way that it faces. */
  readonly aim: number;
  /** Both are 0 unless its kind is a character. */
  readonly health: number;
  readonly maxHealth: number;
  readonly level: number;
  /** The id of the entity that it is inside, or 0. */
  readonly container: number;
  readonly solid: boolean;
  readonly properties: Readonly<Properties>;
  /** What it is made of, from its corner. Most entities are one box. */
  readonly boxes: readonly Box[];
  /** From where a sprite is anchored to the corner of its box. */
  readonly bound: Point;
  readonly layers: number;
  readonly ignores: number;
  readonly jumps: number;
  readonly glideTicks: number;
  /** For the predictor. */
  readonly body: Uint8Array;
}

export function unreadable(what: string): SidestepError {
  return new SidestepError("protocol_error", `the server sent ${what}`);
}

/** The entities that the server has told of, as of the newest snapshot. */
export class View {
  readonly #slots: (Entity | undefined)[] = [];

  constructor(private readonly world: StateNames & { entityKinds: readonly EntityKind[] }) {}

  /** Returns all that are in view, by id. Throws if the snapshot makes no sense. */
  apply(snapshot: Snapshot): Map<number, Entity> {
    for (const slot of snapshot.removed) if (slot < SLOTS) this.#slots[slot] = undefined;
    for (const entity of snapshot.entities) {
      const kind = this.world.entityKinds[entity.kind];
      if (!kind || entity.slot >= SLOTS) throw unreadable("an entity that is out of range");
      this.#slots[entity.slot] = readEntity(entity, kind, this.world);
    }
    this.#applyPlaces(snapshot);

    const entities = new Map<number, Entity>();
    for (const entity of this.#slots) if (entity) entities.set(entity.id, entity);
    return entities;
  }

  #applyPlaces({ moved, places, stances, states, x, y }: Snapshot): void {
    let [next, nextStance, nextState] = [0, 0, 0];
    moved.forEach((bits, byte) => {
      for (let slot = byte * 8; bits !== 0; ++slot, bits >>= 1) {
        if ((bits & 1) === 0) continue;
        const [entity, place] = [this.#slots[slot], places[next++]];
        if (!entity || place === undefined) throw unreadable("a move of nobody, or to nowhere");
        const stance = place >>> 31 ? promised(stances[nextStance++]) : undefined;
        const state = (stance ?? 0) & 1 ? promised(states[nextState++]) : undefined;
        this.#slots[slot] = {
          ...entity,
          ...(stance === undefined ? {} : readStance(stance)),
          ...(state === undefined ? {} : readState(state, this.world)),
          x: x - PLACE_REACH + (place & 0x3fff),
          y: y - PLACE_REACH + ((place >>> 14) & 0x3fff),
          facing: (place >>> 28) & 7,
        };
      }
    });
    if (next !== places.length || nextStance !== stances.length || nextState !== states.length)
      throw unreadable("more places than moves");
  }
}

function promised(entry: number | undefined): number {
  if (entry === undefined) throw unreadable("fewer stances or states than its moves have");
  return entry;
}

function readStance(stance: number): Pick<Entity, "aim" | "elevation"> {
  const zigzag = stance >>> 9;
  return { aim: ((stance >>> 1) & 0xff) * AIM_RADIANS, elevation: (zigzag >>> 1) ^ -(zigzag & 1) };
}

function readState(state: number, names: StateNames): States & Pick<Entity, "health"> {
  return {
    ...nameStates(names, state & 31, (state >>> 5) & 31, (state >>> 10) & 3),
    health: state >>> 12,
  };
}

function readEntity(wire: WireEntity, kind: EntityKind, names: StateNames): Entity {
  const { id, x, y, width, height, name, facing, level, container, solid } = wire;
  const boxes = Array.from({ length: wire.boxes.length / 4 }, (_, box) => {
    const [x = 0, y = 0, width = 0, height = 0] = wire.boxes.slice(box * 4, box * 4 + 4);
    return { x, y, width, height };
  });
  return {
    ...{ id, x, y, width, height, name, facing, level, container, solid, kind },
    ...nameStates(names, wire.moveState, wire.actionState, wire.stage),
    elevation: wire.elevation,
    depth: wire.depth,
    oneWay: wire.oneWay,
    aim: wire.aim * AIM_RADIANS,
    health: wire.health,
    maxHealth: kind.character?.maxHealth ?? 0,
    isPlayer: wire.kind === 0,
    properties: readProperties(wire.properties),
    boxes: boxes.length > 0 ? boxes : [{ x: 0, y: 0, width, height }],
    bound: { x: wire.boundX, y: wire.boundY },
    layers: wire.layers ?? 1,
    ignores: wire.ignores,
    jumps: wire.jumps,
    glideTicks: wire.glideTicks,
    body: wire.body,
  };
}
