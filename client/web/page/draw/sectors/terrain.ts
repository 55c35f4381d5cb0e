import type { Box, Point } from "../../../src/index.js";
import { INK, shade } from "../colours.js";
import { along, distance, grown } from "../geometry.js";
import { fill, type Pen, polygon, polyline, stroke } from "../pen.js";
import { DEEPEST_DROP_SHADE, paintDrop } from "../raised/edges.js";
import { SECTOR_VIEW } from "./look.js";
import { aspectOf, type Cap, type Model, type Panel, type Wall } from "./model.js";

const PAVING = 32;
const COURSE = 16;

/**
 * Seen from above, whatever is higher is nearer. So this paints from the bottom up: the walls as far
 * as the next floor, then that floor, and so on.
 */
export function paintModel(pen: Pen, model: Model, piece: Box): void {
  const box = grown(piece, DEEPEST_DROP_SHADE);
  const caps = model.capsIn(box);
  const walls = model.panelsIn(box).sort((a, b) => a.start.y + a.end.y - (b.start.y + b.end.y));
  const stops = [...new Set(caps.map(({ elevation }) => elevation))].sort((a, b) => a - b);
  let below = -Infinity;
  for (const stop of [...stops, Infinity]) {
    const rising = walls.filter(({ low, high }) => low < stop && high > below);
    for (const wall of rising) {
      // From a little lower, to cover the hairline that smoothing would leave.
      if (aspectOf(wall) > 0)
        paintWall(pen, wall, Math.max(wall.low, below - 1), Math.min(wall.high, stop));
    }
    const ending = rising.filter(({ high }) => high <= stop);
    for (const wall of ending.filter((it) => aspectOf(it) < 0 && it.face.isLedge)) {
      paintDrop(pen, lineOn(wall, wall.high), wall.high - wall.low);
    }
    for (const { cap, elevation } of caps)
      if (elevation === stop) SECTOR_VIEW.lay(pen, stop, () => paintCap(pen, cap, stop, box));
    for (const wall of ending) paintRim(pen, wall);
    below = stop;
  }
}

function pointOn({ start, end }: Panel, share: number, elevation: number): Point {
  const { x, y } = along(start, end, share);
  return { x, y: y - elevation * SECTOR_VIEW.lift };
}

function lineOn(panel: Panel, elevation: number): [Point, Point] {
  return [pointOn(panel, 0, elevation), pointOn(panel, 1, elevation)];
}

function patchOn(panel: Panel, [from, to]: [number, number], low: number, high: number): Path2D {
  return polygon([
    pointOn(panel, from, low),
    pointOn(panel, to, low),
    pointOn(panel, to, high),
    pointOn(panel, from, high),
  ]);
}

/** The slice of it between two elevations. */
function paintWall(pen: Pen, wall: Wall, low: number, high: number): void {
  const { face, start, end } = wall;
  const { from, to, style, colour, mark } = face;
  const width = end.x - start.x;
  const joints = new Path2D();
  const upright = (share: number, bottom: number, top: number) => {
    const ends = [Math.max(bottom, low), Math.min(top, high)];
    joints.addPath(polyline(ends.map((it) => pointOn(wall, share, it))));
  };
  if (style === "fence") {
    for (let across = 0; across <= width; across += 7) upright(across / width, low, high);
    stroke(pen, joints, `${colour}a0`, 1.2);
    return;
  }
  // A door's boards go up with it, and a lift's slats go down with it.
  const datum = style === "door" ? wall.low : style === "slats" ? wall.high : 0;
  const course = style === "masonry" ? COURSE : COURSE / 2;
  for (let at = Math.floor((low - datum) / course); datum + at * course < high; ++at) {
    const level = datum + at * course;
    if (level > low) joints.addPath(polyline(lineOn(wall, level)));
    if (style !== "masonry" || width < 20) continue;
    for (const share of at % 2 === 0 ? [0.25, 0.75] : [0.5]) upright(share, level, level + course);
  }
  const slice = patchOn(wall, [-0.3 / width, 1 + 0.3 / width], low, high);
  fill(pen, slice, colour);
  stroke(pen, joints, shade(style === "masonry" ? 0.16 : 0.4), 1);
  // The light is in the west, so what faces east is darkest.
  const eastward = (from.y - to.y) / distance(from, to);
  fill(pen, slice, shade(0.17 + 0.23 * eastward));
  if (mark) paintSwitch(pen, wall, mark, low, high);
}

function paintSwitch(pen: Pen, wall: Wall, colour: string, low: number, high: number): void {
  const middle = wall.low + Math.min((wall.high - wall.low) / 2, 28);
  const plate = (size: number, paint: string) => {
    const half = Math.min(size / (wall.end.x - wall.start.x), 0.5);
    const [bottom, top] = [Math.max(middle - size * 1.3, low), Math.min(middle + size * 1.3, high)];
    if (bottom < top) fill(pen, patchOn(wall, [0.5 - half, 0.5 + half], bottom, top), paint);
  };
  plate(9, INK);
  plate(6, colour);
}

function paintRim(pen: Pen, wall: Wall): void {
  const isLit = aspectOf(wall) > 0 && wall.face.style !== "fence";
  const colour = isLit ? "rgb(255 255 255 / 0.45)" : `${INK}c0`;
  stroke(pen, polyline(lineOn(wall, wall.high)), colour, 1.2);
}

function paintCap(pen: Pen, { path, colour, isPaved }: Cap, elevation: number, box: Box): void {
  fill(pen, path, colour, "evenodd");
  stroke(pen, path, colour, 0.8);
  if (!isPaved) return;
  const { x, y, width, height } = SECTOR_VIEW.under(box, elevation);
  const joints = new Path2D();
  for (let at = Math.ceil(x / PAVING) * PAVING; at < x + width; at += PAVING)
    joints.rect(at, y, 1, height);
  for (let at = Math.ceil(y / PAVING) * PAVING; at < y + height; at += PAVING)
    joints.rect(x, at, width, 1);
  pen.clip(path, "evenodd");
  fill(pen, joints, shade(0.09));
}
