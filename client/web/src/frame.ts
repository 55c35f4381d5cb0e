import { centreOf, type Spot } from "./geometry.js";
import type { Predictor } from "./predict/predictor.js";
import { FOOTING } from "./riders.js";
import type { Session } from "./session.js";
import type { Level } from "./world/level.js";
import type { Planes } from "./world/planes.js";
import type { Entity } from "./world/view.js";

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

/** The interpolated past, with what the predictor knows of the present laid over it. */
export function composeFrame(
  session: Session,
  tick: number,
  past: { camera: Spot; entities: Entity[] },
  now: number,
): Frame {
  const { world, predictor, riders, entityId, newest } = session;
  const shown = new Map(past.entities.map((entity) => [entity.id, entity]));
  const posed = new Map<number, Spot>();
  let predicted: Spot | undefined;
  // What has been picked up is still in the past, though it has left the newest snapshot.
  for (const [id, entity] of new Map([...shown, ...session.entities])) {
    // Whoever can be hit must be drawn where the hit will be judged.
    if (id !== entityId && entity.kind.character && !entity.kind.pushable) continue;
    const pose = predictor?.pose(id, now);
    if (!pose) continue;
    posed.set(id, pose.shown);
    if (id === entityId) predicted = pose.predicted;
    const states = id === entityId ? pose.states : {};
    if (pose.present) shown.set(id, { ...entity, ...pose.shown, ...states });
    else shown.delete(id);
  }

  const own = shown.get(entityId);
  const level = world.levels[own?.level ?? newest?.level ?? -1] ?? world.startLevel;
  const pastPlanes = session.planesAt(level, tick);
  const planes = predictor ? presentPlanes(predictor, level, pastPlanes, now) : pastPlanes;
  const carried = riders.place(past.entities, posed, now);
  const keepFooting = (entity: Entity): Entity => {
    if (posed.has(entity.id)) return entity;
    const place = carried.get(entity.id);
    return place ? { ...entity, ...place } : onFloor(entity, level, pastPlanes, planes);
  };
  const entities = [...shown.values()]
    .filter((entity) => entity.level === level.index && entity.container === 0)
    .map(keepFooting);
  const self = entities.find(({ id }) => id === entityId);
  const camera = own ? { ...centreOf(own), elevation: own.elevation } : past.camera;
  return { tick, level, camera, entities, planes, self, predicted };
}

function presentPlanes(
  predictor: Predictor,
  level: Level,
  past: ReadonlyMap<number, Planes>,
  now: number,
) {
  const planes = new Map(past);
  for (const sector of new Set([...past.keys(), ...(level.sectors?.movers.keys() ?? [])])) {
    const present = predictor.planes(sector, now);
    if (present) planes.set(sector, present);
  }
  return planes;
}

/** Floors are shown in the present, so one who is shown in the past is raised to stay on theirs. */
function onFloor(
  entity: Entity,
  { sectors }: Level,
  past: Frame["planes"],
  present: Frame["planes"],
): Entity {
  const sector = sectors?.sectorAt(centreOf(entity)) ?? -1;
  const was = (past.get(sector) ?? sectors?.sectors[sector])?.floor;
  const is = present.get(sector)?.floor;
  if (was === undefined || is === undefined || was === is) return entity;
  return Math.abs(entity.elevation - was) <= FOOTING ? { ...entity, elevation: is } : entity;
}
