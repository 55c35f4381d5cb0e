import {
  type Line,
  LineEffect,
  LineTrigger,
  type Planes,
  type Point,
  type Sectors,
} from "../../../src/index.js";
import { INK } from "../colours.js";
import { polygon } from "../pen.js";
import { boundsOf } from "../projection.js";
import { floorColour, PALETTE } from "./look.js";
import { chain, isAnticlockwise, pushedOut, type Segment, stripe } from "./loops.js";
import { Model } from "./model.js";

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

interface Border extends Segment {
  line: Line;
  /** The sector on its right. */
  own: number;
  other: number | undefined;
}

function bordersOf(line: Line): Border[] {
  const [from, to] = [
    { x: line.x1, y: line.y1 },
    { x: line.x2, y: line.y2 },
  ];
  if (from.x === to.x && from.y === to.y) return [];
  const front = { from, to, line, own: line.front, other: line.back };
  return line.back === undefined
    ? [front]
    : [front, { from: to, to: from, line, own: line.back, other: line.front }];
}

/** The colour of a switch on this line's front, if it has one. */
function switchOn({ line, own }: Border): string | undefined {
  const isWorked = line.trigger === LineTrigger.USE || line.trigger === LineTrigger.SHOOT;
  return isWorked && own === line.front ? PALETTE.marks[line.effect] : undefined;
}

/** `now` gives a sector's heights whenever the model is drawn. */
export function buildModel(map: Sectors, now: (sector: number) => Planes): Model {
  return new Builder(map, now).model;
}

class Builder {
  readonly model = new Model();

  constructor(
    private readonly map: Sectors,
    private readonly now: (sector: number) => Planes,
  ) {
    const borders = map.lines.flatMap(bordersOf);
    const bySector = map.sectors.map((): Border[] => []);
    for (const border of borders)
      if (border.own !== border.other) bySector[border.own]?.push(border);
    bySector.forEach((own, sector) => this.#addSector(sector, own));
    for (const loop of chain(borders.filter(({ other }) => other === undefined)))
      this.#addWalls(loop);
    for (const border of borders)
      if (border.other !== undefined && border.own === border.line.front)
        this.#addOnFloor(border, border.other);
  }

  #startFloor(sector: number): number {
    return this.map.sectors[sector]?.floor ?? 0;
  }

  #addSector(sector: number, borders: Border[]): void {
    const { model, now, map } = this;
    const start = map.sectors[sector];
    if (!start || borders.length === 0) return;
    const path = new Path2D();
    for (const loop of chain(borders)) path.addPath(polygon(loop.map(({ from }) => from)));
    const ground = boundsOf(borders.flatMap(({ from, to }) => [from, to]));
    const effect = map.movers.get(sector);
    const colour = effect === LineEffect.LIFT ? PALETTE.lift : floorColour(start);
    const floor = () => now(sector).floor;
    model.addCap({ path, ground, colour, isPaved: true, elevation: floor }, sector);

    // A low ceiling is a block over the floor, cut off level with the walls beside it.
    const beside = borders.reduce(
      (low, { other }) => Math.min(low, this.#startFloor(other ?? sector)),
      Infinity,
    );
    const isDoor = effect === LineEffect.DOOR;
    const top = (isDoor ? start.floor : beside) + WALL_HEIGHT;
    const underside = () => Math.min(now(sector).ceiling, isDoor ? top - LINTEL : top);
    const hasLid = isDoor || start.ceiling < top;
    if (hasLid) {
      const elevation = () => (underside() < top ? top : undefined);
      model.addCap({ path, ground, colour: isDoor ? PALETTE.doorTop : PALETTE.wallTop, elevation });
    }
    for (const { from, to, line, other } of borders) {
      if (other === undefined) continue;
      const outward = { from: to, to: from };
      const mark =
        isDoor || effect === LineEffect.LIFT
          ? undefined
          : switchOn({ ...outward, line, own: other, other: sector });
      const side =
        effect === LineEffect.LIFT
          ? { colour: PALETTE.lift, style: "slats" as const }
          : { colour, style: "masonry" as const };
      model.addFace({
        ...outward,
        ...side,
        mark,
        isLedge: true,
        low: () => now(other).floor,
        high: floor,
      });
      if (!hasLid) continue;
      const lid = isDoor
        ? { colour: PALETTE.door, style: "door" as const }
        : { colour: PALETTE.wall, style: "masonry" as const };
      model.addFace({ ...outward, ...lid, low: underside, high: () => top });
    }
  }

  /** One run of walls, which has its rooms on its right. */
  #addWalls(loop: Border[]): void {
    const { model, now } = this;
    const corners = loop.map(({ from }) => from);
    const ground = boundsOf(corners);
    const isPillar =
      isAnticlockwise(loop) && Math.max(ground.width, ground.height) <= WIDEST_PILLAR;
    const pillarTop =
      loop.reduce((high, { own }) => Math.max(high, this.#startFloor(own)), -Infinity) +
      WALL_HEIGHT;
    const topOf = ({ from, to, own }: Border) => {
      const isFarSide = to.x - to.y > from.x - from.y;
      return isPillar ? pillarTop : this.#startFloor(own) + (isFarSide ? WALL_HEIGHT : KERB_HEIGHT);
    };
    const addCap = (outline: Point[], top: number) =>
      model.addCap({
        path: polygon(outline),
        ground: boundsOf(outline),
        colour: PALETTE.wallTop,
        elevation: () => top,
      });
    const addSide = (from: Point, to: Point, low: number, high: number, colour: string) =>
      model.addFace({ from, to, colour, style: "masonry", low: () => low, high: () => high });

    if (isPillar) addCap(corners, pillarTop);
    loop.forEach((border, at) => {
      const { from, to, own } = border;
      const top = topOf(border);
      const [floor, base] = [() => now(own).floor, this.#startFloor(own) - FOUNDATION];
      model.addFace({
        from,
        to,
        colour: PALETTE.wall,
        style: "masonry",
        mark: switchOn(border),
        low: floor,
        high: () => top,
      });
      if (isPillar) return;
      // A floor that has risen above its wall shows its own edge.
      if (this.map.movers.has(own))
        model.addFace({
          from: to,
          to: from,
          colour: PALETTE.lift,
          style: "slats",
          low: () => top,
          high: floor,
        });
      const [before = border, after = border] = [loop.at(at - 1), loop[(at + 1) % loop.length]];
      const middle = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
      const isRoomy = [1, 2].every(
        (it) =>
          this.map.sectorAt(pushedOut(middle, border, border, it * WALL_THICKNESS - 1)) ===
          undefined,
      );
      const thickness = isRoomy ? WALL_THICKNESS : WALL_THICKNESS / 2;
      const [outerFrom, outerTo] = [
        pushedOut(from, border, before, thickness),
        pushedOut(to, border, after, thickness),
      ];
      addCap([from, to, outerTo, outerFrom], top);
      addSide(outerTo, outerFrom, base, top, PALETTE.outside);
      if (topOf(before) < top) addSide(outerFrom, from, topOf(before), top, PALETTE.wall);
      if (topOf(after) < top) addSide(to, outerTo, topOf(after), top, PALETTE.wall);
    });
  }

  /** What a line with two sides has of its own: a fence, or a stripe that does something. */
  #addOnFloor({ from, to, line, own }: Border, other: number): void {
    const floor = () => Math.max(this.now(own).floor, this.now(other).floor);
    if (line.flags & STOPS_EVERY_BODY) {
      const [left, right] = to.x - to.y > from.x - from.y ? [from, to] : [to, from];
      this.model.addFace({
        from: left,
        to: right,
        colour: INK,
        style: "fence",
        low: floor,
        high: () => floor() + FENCE_HEIGHT,
      });
    }
    const colour = line.trigger === LineTrigger.WALK ? PALETTE.marks[line.effect] : undefined;
    if (colour === undefined) return;
    const outline = stripe({ from, to }, STRIPE_WIDTH);
    this.model.addCap({
      path: polygon(outline),
      ground: boundsOf(outline),
      colour,
      elevation: floor,
    });
  }
}
