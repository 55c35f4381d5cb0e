import type { Point } from "../../../src/index.js";
import { shade } from "../colours.js";
import { fill, type Pen, polygon } from "../pen.js";

/** In the picture's units. */
export const DEEPEST_DROP_SHADE = 15;

/** A drop on the far side of an edge shows no wall, so it is shaded: the deeper, the wider. */
export function paintDrop(pen: Pen, [a, b]: readonly [Point, Point], drop: number): void {
  if (drop <= 0) return;
  for (const share of [1, 0.6, 0.3]) {
    const up = Math.min(drop / 4, DEEPEST_DROP_SHADE) * share;
    fill(pen, polygon([a, b, { x: b.x, y: b.y - up }, { x: a.x, y: a.y - up }]), shade(0.11));
  }
}
