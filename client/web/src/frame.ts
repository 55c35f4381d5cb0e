import { centreOf, type Point } from "./geometry.js";
import type { Session } from "./session.js";
import type { Level } from "./world/level.js";
import type { Entity } from "./world/view.js";

/** What to draw at one moment. Positions have fractions. */
export interface Frame {
  /** The tick, with a fraction, at which other entities are shown. */
  tick: number;
  level: Level;
  /** The centre of the player, or of a spectator's view. */
  camera: Point;
  /** All that stand on `level`, the player included. */
  entities: Entity[];
  /** Missing for a spectator, and while the player is inside another entity. */
  self?: Entity;
  /** Where the newest input leaves the player's corner, unsmoothed. */
  predicted?: Point;
}

/** The interpolated past, with what the predictor knows of the present laid over it. */
export function composeFrame(
  session: Session,
  tick: number,
  past: { camera: Point; entities: Entity[] },
  now: number,
): Frame {
  const { world, predictor, entityId, newest } = session;
  const shown = new Map(past.entities.map((entity) => [entity.id, entity]));
  let predicted: Point | undefined;
  // What has been picked up is still in the past, though it has left the newest snapshot.
  for (const [id, entity] of new Map([...shown, ...session.entities])) {
    const pose = predictor?.pose(id, now);
    if (!pose) continue;
    const { facing, level, solid } = pose;
    if (id === entityId) predicted = pose.predicted;
    if (pose.present) shown.set(id, { ...entity, ...pose.shown, facing, level, solid });
    else shown.delete(id);
  }

  const own = shown.get(entityId);
  const level = world.levels[own?.level ?? newest?.level ?? -1] ?? world.startLevel;
  const entities = [...shown.values()].filter(
    (entity) => entity.level === level.index && entity.container === 0,
  );
  const self = own?.container === 0 ? own : undefined;
  return { tick, level, camera: own ? centreOf(own) : past.camera, entities, self, predicted };
}
