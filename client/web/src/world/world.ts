import { fromBinary } from "@bufbuild/protobuf";

import { type EntityKind, type WorldData, WorldDataSchema } from "../generated/world_pb.js";
import type { Size } from "../geometry.js";
import { type Properties, readProperties } from "../plain.js";
import { damaged, Level } from "./level.js";

export interface Area {
  name: string;
  properties: Properties;
}

/** What a client needs to draw a world and predict moves in it. */
export class World {
  readonly levels: readonly Level[];
  /** Where players join. */
  readonly startLevel: Level;
  /** The first is a player. */
  readonly entityKinds: readonly EntityKind[];
  /** The first is everywhere that is in no other. */
  readonly areas: readonly Area[];
  /** The names of the collision layers, from the lowest bit. */
  readonly layers: readonly string[];
  readonly tickRate: number;
  /** How much a player is told about, centred on their entity. */
  readonly view: Size;
  /** For the predictor. */
  readonly rules: Uint8Array;

  /** Takes the body of `GET /v1/maps/HASH`. */
  constructor(bytes: Uint8Array) {
    const data = decode(bytes);
    this.levels = data.levels.map(({ name, map }, index) => {
      if (!map) throw damaged("a level is empty");
      return new Level(index, name, map, data.areas.length);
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
    this.tickRate = data.tickRate;
    this.view = { width: data.viewWidth, height: data.viewHeight };
    this.rules = data.rules;
  }
}

function decode(bytes: Uint8Array): WorldData {
  try {
    return fromBinary(WorldDataSchema, bytes);
  } catch {
    throw damaged("it is not a WorldData");
  }
}
