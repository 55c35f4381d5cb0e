import { type Line, LineEffect, LineTrigger, type Point } from "../../../src/index.js";
import { INK } from "../colours.js";
import { along, boundsOf } from "../geometry.js";
import { joined, polygon } from "../pen.js";
import { floorColour, PALETTE } from "./look.js";
import { chain, isAnticlockwise, pushedOut, type Segment, stripe } from "./loops.js";
import type { Cap, Model } from "./model.js";

// A level is shown as a model with its ceilings taken off and its walls cut down.

/** How much of a wall is left. Of one that would hide its room there is only a kerb. */
const WALL_HEIGHT = 48;
const KERB_HEIGHT = 8;
/** Half as much, where another room is close behind. */
const WALL_THICKNESS = 16;
/** How far the model goes on below its floors. */
const FOUNDATION = 20;
/** Solid ground with rooms all round it is a pillar, if it is no wider than this. */
const WIDEST_PILLAR = 260;
/** What stays in sight of a door that is open. */
const LINTEL = 5;
const FENCE_HEIGHT = 28;
const STRIPE_WIDTH = 4;
const STOPS_EVERY_BODY = 1;

const WALL = { colour: PALETTE.wall, style: "masonry" } as const;
const LIFT = { colour: PALETTE.lift, style: "slats" } as const;
const DOOR = { colour: PALETTE.door, style: "door" } as const;
const FENCE = { colour: INK, style: "fence" } as const;

interface Border extends Segment {
  line: Line;
  /** The sector on its right. */
  own: number;
  other: number | undefined;
}

function bordersOf(line: Line): Border[] {
  const from = { x: line.x1, y: line.y1 };
  const to = { x: line.x2, y: line.y2 };
  if (from.x === to.x && from.y === to.y) return [];
  const front = { from, to, line, own: line.front, other: line.back };
  return line.back === undefined
    ? [front]
    : [front, { from: to, to: from, line, own: line.back, other: line.front }];
}

/** The colour of the line's switch, if it has one and its front is towards `sector`. */
function switchOn(line: Line, sector: number): string | undefined {
  const isWorked = line.trigger === LineTrigger.USE || line.trigger === LineTrigger.SHOOT;
  return isWorked && sector === line.front ? PALETTE.marks[line.effect] : undefined;
}

function facesEye({ from, to }: Segment): boolean {
  return to.x - to.y > from.x - from.y;
}

function slab(outline: Point[], colour: string, elevation: () => number): Cap {
  return { path: polygon(outline), ground: boundsOf(outline), colour, elevation };
}

/** Fills an empty model with the caps and faces of its map. */
export function build(model: Model): void {
  const borders = model.map.lines.flatMap(bordersOf);
  const bySector = model.map.sectors.map((): Border[] => []);
  for (const border of borders) if (border.own !== border.other) bySector[border.own]?.push(border);
  bySector.forEach((own, sector) => addSector(model, sector, own));
  for (const loop of chain(borders.filter(({ other }) => other === undefined)))
    addWalls(model, loop);
  for (const border of borders)
    if (border.other !== undefined && border.own === border.line.front)
      addOnFloor(model, border, border.other);
}

function startFloor({ map }: Model, sector: number): number {
  return map.sectors[sector]?.floor ?? 0;
}

function addSector(model: Model, sector: number, borders: Border[]): void {
  const start = model.map.sectors[sector];
  if (!start || borders.length === 0) return;
  const path = joined(chain(borders).map((loop) => polygon(loop.map(({ from }) => from))));
  const ground = boundsOf(borders.flatMap(({ from, to }) => [from, to]));
  const effect = model.map.movers.get(sector);
  const [isLift, isDoor] = [effect === LineEffect.LIFT, effect === LineEffect.DOOR];
  const colour = isLift ? PALETTE.lift : floorColour(start);
  const floor = () => model.planesOf(sector).floor;
  model.addCap({ path, ground, colour, isPaved: true, elevation: floor }, sector);

  // A low ceiling is a block over the floor, cut off level with the walls beside it.
  const floors = borders.map(({ other }) => startFloor(model, other ?? sector));
  const beside = floors.reduce((a, b) => Math.min(a, b));
  const top = (isDoor ? start.floor : beside) + WALL_HEIGHT;
  const underside = () => Math.min(model.planesOf(sector).ceiling, isDoor ? top - LINTEL : top);
  const hasLid = isDoor || start.ceiling < top;
  if (hasLid) {
    const elevation = () => (underside() < top ? top : undefined);
    model.addCap({ path, ground, colour: isDoor ? PALETTE.doorTop : PALETTE.wallTop, elevation });
  }
  for (const { from, to, line, other } of borders) {
    if (other === undefined) continue;
    const outward = { from: to, to: from };
    const mark = isDoor || isLift ? undefined : switchOn(line, other);
    const side = { ...outward, ...(isLift ? LIFT : { ...WALL, colour }), mark };
    model.addFace({ ...side, isLedge: true, low: () => model.planesOf(other).floor, high: floor });
    if (!hasLid) continue;
    model.addFace({ ...outward, ...(isDoor ? DOOR : WALL), low: underside, high: () => top });
  }
}

/** One run of walls, which has its rooms on its right. */
function addWalls(model: Model, loop: Border[]): void {
  const corners = loop.map(({ from }) => from);
  const ground = boundsOf(corners);
  const isPillar = isAnticlockwise(loop) && Math.max(ground.width, ground.height) <= WIDEST_PILLAR;
  const floors = loop.map(({ own }) => startFloor(model, own));
  const pillarTop = floors.reduce((a, b) => Math.max(a, b)) + WALL_HEIGHT;
  const topOf = (border: Border) => {
    const height = facesEye(border) ? WALL_HEIGHT : KERB_HEIGHT;
    return isPillar ? pillarTop : startFloor(model, border.own) + height;
  };
  const addSide = (from: Point, to: Point, low: number, high: number, colour: string) =>
    model.addFace({ from, to, colour, style: "masonry", low: () => low, high: () => high });

  if (isPillar) model.addCap(slab(corners, PALETTE.wallTop, () => pillarTop));
  loop.forEach((border, at) => {
    const { from, to, line, own } = border;
    const top = topOf(border);
    const [floor, base] = [() => model.planesOf(own).floor, startFloor(model, own) - FOUNDATION];
    model.addFace({ from, to, ...WALL, mark: switchOn(line, own), low: floor, high: () => top });
    if (isPillar) return;
    // A floor that has risen above its wall shows its own edge.
    if (model.map.movers.has(own))
      model.addFace({ from: to, to: from, ...LIFT, low: () => top, high: floor });
    const [before = border, after = border] = [loop.at(at - 1), loop[(at + 1) % loop.length]];
    const middle = along(from, to, 0.5);
    const behind = [1, 2].map((it) => pushedOut(middle, border, border, it * WALL_THICKNESS - 1));
    const isRoomy = behind.every((point) => model.map.sectorAt(point) === undefined);
    const thickness = isRoomy ? WALL_THICKNESS : WALL_THICKNESS / 2;
    const outerFrom = pushedOut(from, border, before, thickness);
    const outerTo = pushedOut(to, border, after, thickness);
    model.addCap(slab([from, to, outerTo, outerFrom], PALETTE.wallTop, () => top));
    addSide(outerTo, outerFrom, base, top, PALETTE.outside);
    if (topOf(before) < top) addSide(outerFrom, from, topOf(before), top, PALETTE.wall);
    if (topOf(after) < top) addSide(to, outerTo, topOf(after), top, PALETTE.wall);
  });
}

/** What a line with two sides has of its own: a fence, or a stripe that does something. */
function addOnFloor(model: Model, { from, to, line, own }: Border, other: number): void {
  const floor = () => Math.max(model.planesOf(own).floor, model.planesOf(other).floor);
  if (line.flags & STOPS_EVERY_BODY) {
    const ends = facesEye({ from, to }) ? { from, to } : { from: to, to: from };
    model.addFace({ ...ends, ...FENCE, low: floor, high: () => floor() + FENCE_HEIGHT });
  }
  const colour = line.trigger === LineTrigger.WALK ? PALETTE.marks[line.effect] : undefined;
  if (colour) model.addCap(slab(stripe({ from, to }, STRIPE_WIDTH), colour, floor));
}
