import type { Entity, Frame, Level } from "../../src/index.js";

const FADE_MS = { in: 120, out: 200 };

/** What the player spawns changes its id in plain view. */
const isSudden = ({ kind, provisionalId }: Entity) => kind.projectile || provisionalId > 0;

/** Where walls hide entities, they come and go in plain view. This softens that. */
export class Fading {
  /** By id, from 0 to 1. */
  readonly opacity = new Map<number, number>();
  #shown: Entity[] = [];
  #level: Level | undefined;
  #then = 0;

  /** The frame, and in it those who have just gone, where they were last seen. */
  apply(frame: Frame, now: number): Frame {
    const { opacity } = this;
    const passed = frame.level === this.#level ? now - this.#then : Infinity;
    [this.#level, this.#then] = [frame.level, now];
    const present = new Set(frame.entities.map(({ id }) => id));
    const gone = this.#shown.filter(({ id }) => !present.has(id));
    for (const entity of gone) {
      const { id } = entity;
      const left = isSudden(entity) ? 0 : (opacity.get(id) ?? 0) - passed / FADE_MS.out;
      if (left > 0) opacity.set(id, left);
      else opacity.delete(id);
    }
    for (const entity of frame.entities) {
      const { id } = entity;
      const more = isSudden(entity) ? 1 : passed / FADE_MS.in;
      opacity.set(id, Math.min((opacity.get(id) ?? 0) + more, 1));
    }
    this.#shown = [...frame.entities, ...gone.filter(({ id }) => opacity.has(id))];
    return { ...frame, entities: this.#shown };
  }
}
