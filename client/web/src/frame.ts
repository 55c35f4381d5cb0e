import type { Spot } from "./geometry.js";
import type { Entity } from "./world/entity.js";
import type { Level } from "./world/level.js";

/** The heights of a sector, in pixels. */
export interface Planes {
  floor: number;
  ceiling: number;
}

/** What to draw at one moment. Positions have fractions. */
export interface Frame {
  /** The tick, with a fraction, at which other entities are shown. Hits are judged by it. */
  tick: number;
  level: Level;
  /** The centre of the player, or of a spectator's view. */
  camera: Spot;
  /** The id of the entity that a spectator's camera follows, or 0. */
  following: number;
  /** All that stand on `level`, the player included. */
  entities: Entity[];
  /** By sector. One that is missing is as `level.sectors` has it. */
  planes: ReadonlyMap<number, Planes>;
  /** Missing for a spectator, and while the player is inside another entity. */
  self?: Entity;
  /** Where the newest input leaves the player's corner, unsmoothed. */
  predicted?: Spot;
}
