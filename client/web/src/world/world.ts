import { fromBinary } from "@bufbuild/protobuf";

import { attempt, damaged, SidestepError } from "../error.js";
import { type EntityKind, WorldDataSchema, WorldKind as WireKind } from "../generated/world_pb.js";
import type { Size } from "../geometry.js";
import { type Properties, readProperties } from "../plain.js";
import { Level } from "./level.js";
import type { ActionState, Button, MoveState } from "./states.js";

export type WorldKind = "top-down" | "side-view" | "isometric" | "sectors";

const KINDS: Partial<Record<number, WorldKind>> = {
  [WireKind.TOP_DOWN]: "top-down",
  [WireKind.SIDE_VIEW]: "side-view",
  [WireKind.ISOMETRIC]: "isometric",
  [WireKind.SECTORS]: "sectors",
};

export interface Area {
  name: string;
  properties: Properties;
}

/** What a client needs to draw a world and predict moves in it. */
export class World {
  readonly kind: WorldKind;
  readonly levels: readonly Level[];
  /** Where players join. */
  readonly startLevel: Level;
  /** The first is a player. */
  readonly entityKinds: readonly EntityKind[];
  /** The first is everywhere that is in no other. */
  readonly areas: readonly Area[];
  /** The names of the collision layers, from the lowest bit. */
  readonly layers: readonly string[];
  /** The names of the buttons, from the lowest bit. */
  readonly buttons: readonly Button[];
  /** Those that the player's states answer to. The others are the script's. */
  readonly playerButtons: readonly Button[];
  /** A predicted script adds its own to these two, once it has arrived. */
  moveStates: readonly MoveState[];
  actionStates: readonly ActionState[];
  readonly tickRate: number;
  /** How much a player is told about, centred on their entity. */
  readonly view: Size;
  /** For the predictor. */
  readonly rules: Uint8Array;

  /** Takes the body of `GET /v1/maps/HASH`. */
  constructor(bytes: Uint8Array) {
    const data = attempt(() => fromBinary(WorldDataSchema, bytes));
    if (!data) throw damaged("it is not a WorldData");
    const kind = KINDS[data.kind];
    if (!kind) throw damaged("its kind is one that this client does not know");
    this.kind = kind;
    this.levels = data.levels.map(({ name, map, sectors }, index) => {
      if (!map || (kind === "sectors" && !sectors)) throw damaged("a level is empty");
      return new Level(index, name, map, data.areas.length, sectors);
    });
    const startLevel = this.levels[data.startLevel];
    if (!startLevel || data.tickRate === 0) throw damaged("it has no level or no tick rate");
    this.startLevel = startLevel;
    this.entityKinds = data.entityKinds;
    this.areas = data.areas.map((it) => ({
      name: it.name,
      properties: readProperties(it.properties),
    }));
    this.layers = data.layers;
    this.buttons = data.buttons;
    const answered = data.entityKinds[0]?.character?.buttons ?? 0;
    this.playerButtons = data.buttons.filter((_, bit) => (answered >>> bit) & 1);
    this.moveStates = data.moveStates;
    this.actionStates = data.actionStates;
    this.tickRate = data.tickRate;
    this.view = { width: data.viewWidth, height: data.viewHeight };
    this.rules = data.rules;
  }

  /** One bit for each of these buttons. It throws a `SidestepError` for a name that is none. */
  bitsOf(buttons: readonly Button[]): number {
    return buttons.reduce((bits, name) => {
      const bit = this.buttons.indexOf(name);
      if (bit >= 0) return bits | (1 << bit);
      throw new SidestepError(
        "bad_value",
        `"${name}" is not a button; use ${this.buttons.join(", ")}`,
      );
    }, 0);
  }
}
