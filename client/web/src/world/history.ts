import { between, type Spot } from "../geometry.js";
import type { Entity } from "./view.js";

const KEPT_SECONDS = 2;

/** An entity on its way from `from`, between two ticks. */
interface Passage {
  entity: Entity;
  from: Spot;
  start: number;
  end: number;
}

interface Moment {
  tick: number;
  camera: Spot;
  passages: Map<number, Passage>;
}

/** The recent snapshots, and what lay between them. */
export class History {
  readonly #moments: Moment[] = [];

  constructor(private readonly tickRate: number) {}

  add(tick: number, camera: Spot, entities: ReadonlyMap<number, Entity>): void {
    const last = this.#moments.at(-1);
    const passages = new Map<number, Passage>();
    for (const [id, entity] of entities) {
      passages.set(id, nextPassage(last?.passages.get(id), entity, last?.tick ?? tick - 1, tick));
    }
    this.#moments.push({ tick, camera, passages });
    const oldest = tick - KEPT_SECONDS * this.tickRate;
    while ((this.#moments[0]?.tick ?? tick) < oldest) this.#moments.shift();
  }

  /** `tick` may have a fraction. Beyond what is kept, it gives the nearest end. */
  at(tick: number): { camera: Spot; entities: Entity[] } {
    const index = this.#moments.findIndex((moment) => moment.tick >= tick);
    const after = this.#moments.at(index);
    if (!after) return { camera: { x: 0, y: 0, elevation: 0 }, entities: [] };
    const before = this.#moments[index - 1] ?? after;
    const share = (tick - before.tick) / (after.tick - before.tick || 1);
    const held = Math.min(tick, after.tick);
    return {
      camera: between(before.camera, after.camera, share),
      entities: Array.from(after.passages.values(), (passage) => ({
        ...passage.entity,
        ...placeAt(passage, held),
      })),
    };
  }
}

function placeAt({ entity, from, start, end }: Passage, tick: number): Spot {
  return between(from, entity, (tick - start) / (end - start));
}

function nextPassage(
  old: Passage | undefined,
  entity: Entity,
  start: number,
  tick: number,
): Passage {
  const was = old?.entity;
  const isSame = (key: keyof Entity) => was?.[key] === entity[key];
  if (!old || !isSame("jumps") || !isSame("level") || !isSame("container")) {
    return { entity, from: entity, start, end: tick };
  }
  if (isSame("x") && isSame("y") && isSame("elevation"))
    return was === entity ? old : { ...old, entity };
  return {
    entity,
    from: placeAt(old, start),
    start,
    end: Math.max(tick, start + entity.glideTicks),
  };
}
