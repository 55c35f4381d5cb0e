import type { Box, Point } from "../../../src/index.js";
import { shade } from "../colours.js";
import { fill, type Pen, polygon } from "../pen.js";

/** In the picture: a far edge of something's top. What is behind it shows only above it. */
export type Edge = readonly [left: Point, right: Point];

const HAIR = 0.01;
/** In the picture's units. */
export const DEEPEST_DROP_SHADE = 15;

/** The outline of what the edges leave in sight of `box`. Undefined if they hide none of it. */
export function skyline(box: Box, edges: readonly Edge[]): Point[] | undefined {
  const [left, right, bottom] = [box.x, box.x + box.width, box.y + box.height];
  const near = edges.filter(([a, b]) => a.x < right && b.x > left && Math.min(a.y, b.y) < bottom);
  const ends = near.flat().flatMap(({ x }) => [x - HAIR, x + HAIR]);
  const stops = [left, right, ...ends.filter((x) => x > left && x < right)].sort((a, b) => a - b);
  const line = stops.map((x) => {
    const over = near.filter(([a, b]) => a.x <= x && x < b.x);
    const heights = over.map(([a, b]) => a.y + ((b.y - a.y) * (x - a.x)) / (b.x - a.x));
    return { x, y: Math.max(Math.min(bottom, ...heights), box.y) };
  });
  if (line.every(({ y }) => y === bottom)) return undefined;
  return [{ x: left, y: box.y }, ...line, { x: right, y: box.y }];
}

/** Keeps the pen off what the edges hide of `box`. Returns whether they hide any. */
export function clipBehind(pen: Pen, box: Box, edges: readonly Edge[]): boolean {
  const outline = skyline(box, edges);
  if (outline) pen.clip(polygon(outline));
  return outline !== undefined;
}

/** A drop on the far side of an edge shows no wall, so it is shaded: the deeper, the wider. */
export function paintDrop(pen: Pen, [a, b]: Edge, drop: number): void {
  if (drop <= 0) return;
  for (const share of [1, 0.6, 0.3]) {
    const up = Math.min(drop / 4, DEEPEST_DROP_SHADE) * share;
    fill(pen, polygon([a, b, { x: b.x, y: b.y - up }, { x: a.x, y: a.y - up }]), shade(0.11));
  }
}
