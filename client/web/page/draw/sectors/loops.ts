import type { Point } from "../../../src/index.js";

export interface Segment {
  from: Point;
  to: Point;
}

const keyOf = ({ x, y }: Point) => `${x} ${y}`;

/** Joins segments end to start. Where a map leaves a gap, a run ends without closing. */
export function chain<Part extends Segment>(segments: readonly Part[]): Part[][] {
  const leaving = new Map<string, Part[]>();
  for (const segment of segments) {
    const key = keyOf(segment.from);
    leaving.set(key, [...(leaving.get(key) ?? []), segment]);
  }
  // An open run must be taken from its start, or it would come out in bits.
  const ends = new Set(segments.map(({ to }) => keyOf(to)));
  const starts = [...leaving.keys()].sort((a, b) => Number(ends.has(a)) - Number(ends.has(b)));
  const runs: Part[][] = [];
  for (const start of starts) {
    while (leaving.get(start)?.length) {
      const run: Part[] = [];
      for (let next = leaving.get(start)?.pop(); next; next = leaving.get(keyOf(next.to))?.pop())
        run.push(next);
      runs.push(run);
    }
  }
  return runs;
}

/** Whether it is closed, and has its inside on its left. */
export function isAnticlockwise(loop: readonly Segment[]): boolean {
  const [first, last] = [loop[0], loop.at(-1)];
  if (!first || !last || keyOf(first.from) !== keyOf(last.to)) return false;
  return loop.reduce((area, { from, to }) => area + from.x * to.y - to.x * from.y, 0) < 0;
}

function leftOf({ from, to }: Segment): Point {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  return { x: (to.y - from.y) / length, y: (from.x - to.x) / length };
}

/** The point that is `by` to the left of both segments at their corner, but for a very sharp one. */
export function pushedOut(corner: Point, a: Segment, b: Segment, by: number): Point {
  const [first, second] = [leftOf(a), leftOf(b)];
  const scale = by / Math.max(1 + first.x * second.x + first.y * second.y, 0.4);
  return { x: corner.x + (first.x + second.x) * scale, y: corner.y + (first.y + second.y) * scale };
}

/** The outline of a band along a segment. */
export function stripe(along: Segment, width: number): Point[] {
  const beside = (end: Point, side: number) => pushedOut(end, along, along, (side * width) / 2);
  return [beside(along.from, 1), beside(along.to, 1), beside(along.to, -1), beside(along.from, -1)];
}
