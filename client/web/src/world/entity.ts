import { fromBinary, type Message } from "@bufbuild/protobuf";

import type { Core } from "../core.js";
import { SidestepEntity } from "../generated/core.js";
import {
  EntitySchema,
  type Entity as WireEntity,
  Stage as WireStage,
} from "../generated/game_pb.js";
import type { EntityKind } from "../generated/world_pb.js";
import type { Box, Point } from "../geometry.js";
import { type Properties, readProperties } from "../plain.js";
import type { Stage, States } from "./states.js";
import type { World } from "./world.js";

const STAGES: Partial<Record<number, Stage>> = {
  [WireStage.BUILD_UP]: "build_up",
  [WireStage.ACTION]: "action",
  [WireStage.RECOVERY]: "recovery",
};

/** The fields of an entity's message that are given in a handier form. */
interface Reshaped {
  kind: EntityKind;
  isPlayer: boolean;
  /** 0 unless its kind is a character, as is `health`. */
  maxHealth: number;
  properties: Readonly<Properties>;
  /** What it is made of, from its corner. Most entities are one box. */
  boxes: readonly Box[];
  /** From where a sprite is anchored to the corner of its box. */
  bound: Point;
  layers: number;
}

type Unshown = keyof Message | "slot" | "boundX" | "boundY";
type EntityRecord = Omit<WireEntity, Unshown | keyof Reshaped | keyof States | "aim"> & Reshaped;

/** An entity at one moment: a change makes a new one. game.proto says more of each field. */
export interface Entity extends Readonly<EntityRecord>, States {
  /** In radians, clockwise from east. At 0, as while it is idle, it aims the way that it faces. */
  readonly aim: number;
  /**
   * Only in a frame, and 0 unless the player has spawned it. It stays the same while the entity
   * is in view, and is its `id` too until the server has given it one.
   */
  readonly provisionalId: number;
}

function readRecord(bytes: Uint8Array, world: World): EntityRecord {
  const { $typeName, slot, boundX, boundY, ...wire } = fromBinary(EntitySchema, bytes);
  const kind = world.entityKinds[wire.kind];
  if (!kind) throw new Error("the client core let an unknown kind through");
  const boxes = Array.from({ length: wire.boxes.length / 4 }, (_, box) => {
    const [x = 0, y = 0, width = 0, height = 0] = wire.boxes.slice(box * 4, box * 4 + 4);
    return { x, y, width, height };
  });
  return {
    ...wire,
    kind,
    isPlayer: wire.kind === 0,
    maxHealth: wire.maxHealth || (kind.character?.maxHealth ?? 0),
    properties: readProperties(wire.properties),
    boxes: boxes.length > 0 ? boxes : [{ x: 0, y: 0, width: wire.width, height: wire.height }],
    bound: { x: boundX, y: boundY },
    layers: wire.layers ?? 1,
  };
}

/** Reads one list of the core's entities again and again, and decodes each record only once. */
export class EntityReader {
  #records = new Map<number, EntityRecord>();

  constructor(
    private readonly core: Core,
    private readonly world: World,
    /** The newest of an entity in view. Large ones are not in its record. */
    private readonly propertiesOf: (id: number) => Readonly<Properties> | undefined,
  ) {}

  /** `unchanged` may give an earlier entity, to be kept in place of a new one. */
  read(
    list: { entities: number; entityCount: number },
    unchanged?: (id: number, changedTick: number) => Entity | undefined,
  ): Entity[] {
    const known = this.#records;
    this.#records = new Map();
    return this.core.array(SidestepEntity, list.entities, list.entityCount).map((it) => {
      const { x, y, elevation, aim, facing, health, level, provisionalId } = it;
      const record =
        known.get(it.revision) ?? readRecord(this.core.bytes(it.record, it.recordSize), this.world);
      this.#records.set(it.revision, record);
      // Kept in the record, since an entity is drawn for a moment after it has left the view.
      if (record.largeProperties) record.properties = this.propertiesOf(it.id) ?? record.properties;
      return (
        unchanged?.(it.id, it.changedTick) ?? {
          ...record,
          ...{ x, y, elevation, aim, facing, health, level, provisionalId, solid: it.solid !== 0 },
          moveState: this.world.moveStates[it.moveState] ?? "stand",
          actionState: this.world.actionStates[it.actionState] ?? "idle",
          stage: STAGES[it.stage] ?? "none",
        }
      );
    });
  }
}
