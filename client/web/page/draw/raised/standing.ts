import type { Box, Entity, Point } from "../../../src/index.js";
import { INK } from "../colours.js";
import { boxesOf, colourOf, depthOf, isBlock } from "../figures/entities.js";
import { drawSprite, type Sprite } from "../figures/sprites.js";
import { centreOf, cornersOf, grown, overlap } from "../geometry.js";
import type { Drawing } from "../painter.js";
import { aside, fill, oval, polygon, stroke } from "../pen.js";
import { clipBehind, type Edge } from "./edges.js";
import { backToFront, type Bulk, isBehind } from "./order.js";

// Entities in a world with heights. They are drawn over the finished terrain, each without the part
// that the terrain hides.

/** What they need to know of the terrain. */
export interface Relief {
  /** The highest floor under its box. */
  floorUnder(entity: Entity): number;
  /** Of all that is in front of `footprint` and rises above `elevation`, within `seen`. */
  edgesBefore(footprint: Box, elevation: number, seen: Box): Edge[];
  /** The elevation of the water that it is in, if it is in any. */
  waterAround?(entity: Entity): number | undefined;
}

type Standing = Sprite & Bulk;

/** How strongly a character shows through what hides it. */
const GHOST_ALPHA = { own: 0.5, other: 0.35 };

export function drawStanding(drawing: Drawing, relief: Relief): void {
  const { pen, sprites, frame } = drawing;
  const all = Array.from(sprites.values(), (sprite): Standing => {
    const { x, y, width, height, elevation } = sprite.entity;
    return { ...sprite, x, y, width, height, elevation, depth: depthOf(sprite.entity) };
  });
  const blocks = new Set(all.filter(({ entity }) => isBlock(entity)));
  const meets = (a: Standing, b: Standing) => overlap(a.place, b.place);
  const ghosts: Standing[] = [];
  for (const one of backToFront(all, blocks, meets)) {
    const { entity, place } = one;
    const isHidden = () => [...blocks].some((block) => isBehind(one, block) && meets(one, block));
    aside(pen, () => drawShadow(drawing, one, relief, blocks));
    aside(pen, () => {
      // With room for what it holds.
      const seen = grown(place, place.width * 1.5);
      const edges = [
        ...relief.edgesBefore(entity, entity.elevation, seen),
        ...waterline(drawing, entity, relief, seen),
      ];
      const isCut = clipBehind(pen, seen, edges);
      if (blocks.has(one)) drawBlock(drawing, one);
      else drawSprite(drawing, one);
      if (entity.kind.character && (isCut || isHidden())) ghosts.push(one);
    });
  }
  for (const ghost of ghosts) {
    aside(pen, () => {
      pen.globalAlpha = ghost.entity === frame.self ? GHOST_ALPHA.own : GHOST_ALPHA.other;
      drawSprite(drawing, ghost);
    });
  }
}

/** Draws the ripple round a swimmer, and returns the edge that hides what is under water. */
function waterline(drawing: Drawing, entity: Entity, relief: Relief, seen: Box): Edge[] {
  const { pen, projection } = drawing;
  const surface = relief.waterAround?.(entity);
  if (surface === undefined) return [];
  const { x, y } = projection.at(centreOf(entity), surface);
  stroke(pen, oval(x, y, entity.width * 0.9, entity.width * 0.4), "rgb(255 255 255 / 0.7)", 1.2);
  const left = { x: seen.x, y };
  const right = { x: seen.x + seen.width + 1, y };
  return [[left, right]];
}

/** Straight below it, and smaller the higher it is: the gap tells its elevation. */
function drawShadow(drawing: Drawing, one: Standing, relief: Relief, blocks: Set<Standing>): void {
  const { pen, projection } = drawing;
  const tops = [...blocks]
    .filter((it) => it !== one && overlap(it, one))
    .map((it) => it.elevation + it.depth);
  const floor = Math.max(
    Math.min(relief.floorUnder(one.entity), one.elevation),
    ...tops.filter((top) => top <= one.elevation + 2),
  );
  const height = one.elevation - floor;
  if (floor < (relief.waterAround?.(one.entity) ?? floor)) return;
  const seen = projection.around(grown(one, 4), floor);
  clipBehind(pen, seen, relief.edgesBefore(one, floor, seen));
  const centre = centreOf(one);
  if (!blocks.has(one) && height > one.width / 2) {
    aside(pen, () => {
      pen.setLineDash([1, 4]);
      stroke(pen, projection.post(centre, floor, one.elevation), "rgb(25 30 60 / 0.4)", 1.4);
    });
  }
  const size = 0.35 + 0.2 / (1 + Math.max(height, 0) / 40);
  const shape = blocks.has(one)
    ? polygon(cornersOf(grown(one, 1)))
    : oval(centre.x, centre.y, one.width * size, one.height * size);
  projection.lay(pen, floor, () => fill(pen, shape, "rgb(20 24 50 / 0.34)"));
}

function drawBlock(drawing: Drawing, block: Standing): void {
  const { pen, projection } = drawing;
  const { entity, elevation, depth } = block;
  const top = elevation + depth;
  const side = (from: Point, to: Point, shade: number) => {
    const foot = [projection.at(from, elevation), projection.at(to, elevation)];
    const path = polygon([...foot, projection.at(to, top), projection.at(from, top)]);
    fill(pen, path, colourOf(entity));
    fill(pen, path, `rgb(40 20 70 / ${shade})`);
    stroke(pen, path, INK, 1.2);
  };
  for (const place of boxesOf(entity)) {
    const [, northEast, southEast, southWest] = cornersOf(place);
    if (entity.solid || entity.oneWay) {
      side(southWest, southEast, 0.2);
      side(southEast, northEast, 0.4);
    }
    projection.lay(pen, top, () => drawSprite(drawing, { ...block, place }));
  }
}
