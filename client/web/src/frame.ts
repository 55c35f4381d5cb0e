import type { Core } from "./core.js";
import { SidestepFrame, SidestepPlanes } from "./generated/core.js";
import type { Spot } from "./geometry.js";
import type { Entity, EntityReader } from "./world/entity.js";
import type { Level } from "./world/level.js";
import type { World } from "./world/world.js";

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
  /** All that stand on `level`, the player included. */
  entities: Entity[];
  /** By sector. One that is missing is as `level.sectors` has it. */
  planes: ReadonlyMap<number, Planes>;
  /** Missing for a spectator, and while the player is inside another entity. */
  self?: Entity;
  /** Where the newest input leaves the player's corner, unsmoothed. */
  predicted?: Spot;
}

export function readFrame(
  from: { core: Core; world: World; entityId: number },
  reader: EntityReader,
  now: number,
): Frame {
  const { core, world, entityId } = from;
  const it = core.struct(SidestepFrame, core.call("frame", now));
  const entities = reader.read(it);
  const planes = core.array(SidestepPlanes, it.planes, it.planesCount);
  return {
    tick: it.tick,
    level: world.levels[it.level] ?? world.startLevel,
    camera: { x: it.cameraX, y: it.cameraY, elevation: it.cameraElevation },
    entities,
    planes: new Map(planes.map(({ sector, ...heights }) => [sector, heights])),
    self: entities.find(({ id }) => id === entityId),
    predicted: it.isPredicted
      ? { x: it.predictedX, y: it.predictedY, elevation: it.predictedElevation }
      : undefined,
  };
}
