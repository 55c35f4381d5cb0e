import { type Frame, type Level, LineEffect } from "../../../src/index.js";
import { COLLISION } from "../colours.js";
import { boundsOf, grown, overlap } from "../geometry.js";
import type { Drawing, Painter } from "../painter.js";
import { fill, polyline, stroke } from "../pen.js";
import { Pieces } from "../pieces.js";
import { drawStanding } from "../raised/standing.js";
import { build } from "./build.js";
import { PALETTE, SECTOR_VIEW } from "./look.js";
import { Model } from "./model.js";
import { paintModel } from "./terrain.js";

/** How far a sector's walls, door and fences may stand above its floor. */
const HEADROOM = 64;

export function sectorPainter(level: Level): Painter {
  const map = level.sectors;
  if (!map) throw new Error("a level of tiles has no sectors to draw");
  const low = map.sectors.reduce((least, { floor }) => Math.min(least, floor), 0);
  const high = map.sectors.reduce((most, { floor }) => Math.max(most, floor), 0);
  const bounds = grown(SECTOR_VIEW.around(level.bounds, low, high), 2 * HEADROOM);
  const model = new Model(map, bounds);
  build(model);
  const terrain = new Pieces(bounds, (pen, box) => paintModel(pen, model, box));
  return {
    level,
    projection: SECTOR_VIEW,
    bounds,
    zoom: 1,
    draw(drawing) {
      movePlanes(model, drawing.frame.planes, terrain);
      terrain.draw(drawing);
      outlineLifts(drawing, model);
      drawStanding(drawing, model);
    },
    drawCollision: (drawing) => drawLines(drawing, model),
  };
}

/** Repaints only round the sectors that have moved. */
function movePlanes(model: Model, planes: Frame["planes"], terrain: Pieces): void {
  for (const sector of new Set([...planes.keys(), ...model.planes.keys()])) {
    const [was, is] = [model.planesOf(sector), planes.get(sector) ?? model.map.sectors[sector]];
    const ground = model.floors.get(sector)?.ground;
    if (!is || !ground || (was.floor === is.floor && was.ceiling === is.ceiling)) continue;
    const [low, high] = [Math.min(was.floor, is.floor), Math.max(was.floor, is.floor)];
    // The pattern on a lift's side moves all the way down to the floor beside it.
    const depth = was.floor === is.floor ? 0 : 4 * HEADROOM;
    terrain.repaint(grown(SECTOR_VIEW.around(ground, low - depth, high + HEADROOM), 2));
  }
  model.planes = planes;
}

/** One that has left its place shows through whatever it has sunk behind. */
function outlineLifts({ pen, camera: { sight } }: Drawing, model: Model): void {
  for (const [sector, { floor }] of model.planes) {
    const cap = model.floors.get(sector);
    const isAway =
      model.map.movers.get(sector) === LineEffect.LIFT &&
      floor !== model.map.sectors[sector]?.floor;
    if (!cap || !isAway || !overlap(SECTOR_VIEW.around(cap.ground, floor), sight)) continue;
    SECTOR_VIEW.lay(pen, floor, () => {
      fill(pen, cap.path, `${PALETTE.lift}60`);
      pen.setLineDash([6, 6]);
      stroke(pen, cap.path, "#e2fffb", 2);
    });
  }
}

function drawLines({ pen, camera: { sight, pixel } }: Drawing, model: Model): void {
  const [walls, steps, triggers] = [new Path2D(), new Path2D(), new Path2D()];
  for (const { x1, y1, x2, y2, front, back, flags, effect } of model.map.lines) {
    const floor = Math.max(model.planesOf(front).floor, model.planesOf(back ?? front).floor);
    const ends = [SECTOR_VIEW.at({ x: x1, y: y1 }, floor), SECTOR_VIEW.at({ x: x2, y: y2 }, floor)];
    if (!overlap(grown(boundsOf(ends), 1), sight)) continue;
    const path =
      effect !== LineEffect.NONE ? triggers : back === undefined || flags & 1 ? walls : steps;
    path.addPath(polyline(ends));
  }
  stroke(pen, steps, COLLISION.floor, pixel);
  stroke(pen, walls, COLLISION.wall, 2 * pixel);
  stroke(pen, triggers, "#b692ff", 3 * pixel);
}
