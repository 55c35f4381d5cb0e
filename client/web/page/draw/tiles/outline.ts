import type { Point, Size } from "../../../src/index.js";
import { along, distance } from "../geometry.js";

/** A grid of squares, each in or out. */
export interface Mask extends Size {
  bits: Uint8Array;
}

/** The corners of a closed outline. It runs clockwise round what is in. */
export type Loop = Point[];

/** The longest flat run, in pixels, that can be part of a slope. */
const LONGEST_TREAD = 12;

export function traceOutlines({ width, height, bits }: Mask): Loop[] {
  const isIn = (x: number, y: number) => x >= 0 && x < width && bits[y * width + x] === 1;
  const walked = new Uint8Array(width * height); // Whether the square's top edge is in a loop.

  const walk = (startX: number, startY: number): Loop => {
    const loop: Loop = [];
    let [x, y, dx, dy] = [startX, startY, 1, 0];
    do {
      if (dx === 1) walked[y * width + x] = 1;
      x += dx;
      y += dy;
      const isRightIn = isIn(x + (dx - dy - 1) / 2, y + (dy + dx - 1) / 2);
      const isLeftIn = isIn(x + (dx + dy - 1) / 2, y + (dy - dx - 1) / 2);
      if (isRightIn && !isLeftIn) continue;
      [dx, dy] = isRightIn ? [dy, -dx] : [-dy, dx];
      loop.push({ x, y });
    } while (x !== startX || y !== startY || dx !== 1);
    return loop;
  };

  const loops: Loop[] = [];
  for (let y = 0; y < height; ++y) {
    for (let x = 0; x < width; ++x) {
      if (isIn(x, y) && !isIn(x, y - 1) && !walked[y * width + x]) loops.push(walk(x, y));
    }
  }
  return loops;
}

function around<Item>(loop: Item[], index: number): Item {
  const item = loop.at(index % loop.length);
  if (item === undefined) throw new Error("a loop cannot be empty");
  return item;
}

function towards(from: Point, to: Point, length: number): Point {
  return along(from, to, length / (distance(from, to) || 1));
}

/** Turns staircases of single pixels into the slopes and curves that they were cut from. */
export function withoutStairs(loop: Loop): Loop {
  if (loop.length <= 4) return loop;
  let points = loop.flatMap((corner, at) => {
    const [before, after] = [around(loop, at - 1), around(loop, at + 1)];
    const [behind, ahead] = [distance(before, corner), distance(corner, after)];
    if (behind > 1 && ahead > 1) return [{ ...corner, isSoft: false }];
    const middle = towards(corner, after, Math.min(ahead, LONGEST_TREAD) / 2);
    const soft = { ...middle, isSoft: ahead <= LONGEST_TREAD };
    if (behind <= LONGEST_TREAD) return [soft];
    return [{ ...towards(corner, before, LONGEST_TREAD / 2), isSoft: false }, soft];
  });
  for (let pass = 0; pass < 3; ++pass) {
    points = points.map((point, at, all) => {
      if (!point.isSoft) return point;
      const [a, b] = [around(all, at - 1), around(all, at + 1)];
      if (Math.max(distance(a, point), distance(point, b)) > LONGEST_TREAD) return point;
      return { x: (a.x + 2 * point.x + b.x) / 4, y: (a.y + 2 * point.y + b.y) / 4, isSoft: true };
    });
  }
  return points;
}

export function roundedPath(loops: Loop[], radius: number): Path2D {
  const path = new Path2D();
  for (const loop of loops) {
    loop.forEach((corner, at) => {
      const [from, to] = [around(loop, at - 1), around(loop, at + 1)].map((next) =>
        towards(corner, next, Math.min(radius, distance(corner, next) / 2)),
      ) as [Point, Point];
      path[at === 0 ? "moveTo" : "lineTo"](from.x, from.y);
      path.quadraticCurveTo(corner.x, corner.y, to.x, to.y);
    });
    path.closePath();
  }
  return path;
}
