import { SidestepError } from "../error.js";
import type { Entity as WireEntity, Facing, Snapshot } from "../generated/game_pb.js";
import type { EntityKind } from "../generated/world_pb.js";
import type { Box, Point } from "../geometry.js";
import { type Properties, readProperties } from "../plain.js";

const SLOTS = 2048;
const PLACE_REACH = 8192;

/** An entity at one moment: a change makes a new one. game.proto says more of each field. */
export interface Entity extends Readonly<Box> {
  readonly id: number;
  readonly kind: EntityKind;
  readonly isPlayer: boolean;
  /** Chosen by the player: show it as text, never as markup. */
  readonly name: string;
  readonly facing: Facing;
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

  constructor(private readonly kinds: readonly EntityKind[]) {}

  /** Returns all that are in view, by id. Throws if the snapshot makes no sense. */
  apply(snapshot: Snapshot): Map<number, Entity> {
    for (const slot of snapshot.removed) if (slot < SLOTS) this.#slots[slot] = undefined;
    for (const entity of snapshot.entities) {
      const kind = this.kinds[entity.kind];
      if (!kind || entity.slot >= SLOTS) throw unreadable("an entity that is out of range");
      this.#slots[entity.slot] = readEntity(entity, kind);
    }
    this.#applyPlaces(snapshot);

    const entities = new Map<number, Entity>();
    for (const entity of this.#slots) if (entity) entities.set(entity.id, entity);
    return entities;
  }

  #applyPlaces({ moved, places, x, y }: Snapshot): void {
    let next = 0;
    moved.forEach((bits, byte) => {
      for (let slot = byte * 8; bits !== 0; ++slot, bits >>= 1) {
        if ((bits & 1) === 0) continue;
        const [entity, place] = [this.#slots[slot], places[next++]];
        if (!entity || place === undefined) throw unreadable("a move of nobody, or to nowhere");
        this.#slots[slot] = {
          ...entity,
          x: x - PLACE_REACH + (place & 0x3fff),
          y: y - PLACE_REACH + ((place >>> 14) & 0x3fff),
          facing: (place >>> 28) & 7,
        };
      }
    });
    if (next !== places.length) throw unreadable("more places than moves");
  }
}

function readEntity(wire: WireEntity, kind: EntityKind): Entity {
  const { id, x, y, width, height, name, facing, level, container, solid } = wire;
  const boxes = Array.from({ length: wire.boxes.length / 4 }, (_, box) => {
    const [x = 0, y = 0, width = 0, height = 0] = wire.boxes.slice(box * 4, box * 4 + 4);
    return { x, y, width, height };
  });
  return {
    ...{ id, x, y, width, height, name, facing, level, container, solid, kind },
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
