import { centreOf } from "../../../src/geometry.js";
import type { Box, Entity, Frame, Level, Planes, Point, Sectors } from "../../../src/index.js";
import { LineEffect } from "../../../src/index.js";
import type { Camera } from "../camera.js";
import { COLLISION } from "../colours.js";
import type { Figures } from "../figures/figures.js";
import { boundsOf, cornersOf, grown, overlap } from "../geometry.js";
import type { Painter } from "../painter.js";
import { aside, fill, type Pen, polyline, stroke } from "../pen.js";
import { Pieces } from "../pieces.js";
import type { Edge } from "../raised/horizon.js";
import { drawStanding, type Relief } from "../raised/standing.js";
import type { Scene } from "../scene.js";
import { buildModel } from "./build.js";
import { PALETTE, SECTOR_VIEW } from "./look.js";
import { aspectOf, type Model, type Panel } from "./model.js";
import { paintModel } from "./terrain.js";

/** How far a sector's walls, door and fences may stand above its floor. */
const HEADROOM = 64;
const NO_PLANES: Planes = { floor: 0, ceiling: 0 };

export class SectorPainter implements Painter, Relief {
  readonly projection = SECTOR_VIEW;
  readonly bounds: Box;
  readonly zoom = 1;
  readonly #map: Sectors;
  readonly #model: Model;
  readonly #terrain: Pieces;
  /** As they were last painted. */
  #planes: Frame["planes"] = new Map();

  constructor(readonly level: Level) {
    if (!level.sectors) throw new Error("a level of tiles has no sectors to draw");
    const map = (this.#map = level.sectors);
    const low = map.sectors.reduce((least, { floor }) => Math.min(least, floor), 0);
    const high = map.sectors.reduce((most, { floor }) => Math.max(most, floor), 0);
    this.bounds = grown(SECTOR_VIEW.around(level.bounds, low, high), 2 * HEADROOM);
    this.#model = buildModel(map, (sector) => this.#planesOf(sector));
    this.#terrain = new Pieces(this.bounds, (pen, box) => paintModel(pen, this.#model, box));
  }

  draw(pen: Pen, camera: Camera, { frame }: Scene, figures: Figures): void {
    this.#movePlanes(frame.planes);
    this.#terrain.draw(pen, camera);
    this.#outlineLifts(pen, camera.sight);
    drawStanding(pen, figures, this, frame.self);
  }

  drawCollision(pen: Pen, { sight, pixel }: Camera): void {
    const [walls, steps, triggers] = [new Path2D(), new Path2D(), new Path2D()];
    for (const { x1, y1, x2, y2, front, back, flags, effect } of this.#map.lines) {
      const floor = Math.max(this.#planesOf(front).floor, this.#planesOf(back ?? front).floor);
      const ends = [
        SECTOR_VIEW.at({ x: x1, y: y1 }, floor),
        SECTOR_VIEW.at({ x: x2, y: y2 }, floor),
      ];
      if (!overlap(grown(boundsOf(ends), 1), sight)) continue;
      const path =
        effect !== LineEffect.NONE ? triggers : back === undefined || flags & 1 ? walls : steps;
      path.addPath(polyline(ends));
    }
    stroke(pen, steps, COLLISION.floor, pixel);
    stroke(pen, walls, COLLISION.wall, 2 * pixel);
    stroke(pen, triggers, "#b692ff", 3 * pixel);
  }

  floorUnder(entity: Entity): number {
    const floors = [centreOf(entity), ...cornersOf(grown(entity, -1))].flatMap((point) => {
      const sector = this.#map.sectorAt(point);
      return sector === undefined ? [] : [this.#planesOf(sector).floor];
    });
    return floors.length > 0 ? Math.max(...floors) : entity.elevation;
  }

  edgesBefore(footprint: Box, elevation: number, seen: Box): Edge[] {
    const centre = centreOf(footprint);
    const foot = SECTOR_VIEW.at(centre).y;
    const isBefore = (panel: Panel) => {
      const { from, to } = panel.face;
      if (Math.max(panel.start.y, panel.end.y) <= foot || aspectOf(panel) >= 0) return false;
      return (to.x - from.x) * (centre.y - from.y) > (to.y - from.y) * (centre.x - from.x);
    };
    // One that is wholly above `seen` may be the edge of a floor that covers it.
    const column = { ...seen, y: this.bounds.y, height: seen.y + seen.height - this.bounds.y };
    return this.#model
      .panelsIn(column, isBefore)
      .flatMap(({ face, start, end, low, high }): Edge[] => {
        const isOverhead = face.style === "door" && low > elevation + footprint.width / 2;
        if (isOverhead || high <= elevation + 1) return [];
        const raised = ({ x, y }: Point) => ({ x, y: y - high * SECTOR_VIEW.lift });
        return [[raised(end), raised(start)]];
      });
  }

  /** One that has left its place shows through whatever it has sunk behind. */
  #outlineLifts(pen: Pen, sight: Box): void {
    for (const [sector, { floor }] of this.#planes) {
      const cap = this.#model.floors.get(sector);
      const isAway =
        this.#map.movers.get(sector) === LineEffect.LIFT &&
        floor !== this.#map.sectors[sector]?.floor;
      if (!cap || !isAway || !overlap(SECTOR_VIEW.around(cap.ground, floor), sight)) continue;
      aside(pen, () => {
        SECTOR_VIEW.lay(pen, floor);
        fill(pen, cap.path, `${PALETTE.lift}60`);
        pen.setLineDash([6, 6]);
        stroke(pen, cap.path, "#e2fffb", 2);
      });
    }
  }

  #planesOf(sector: number): Planes {
    return this.#planes.get(sector) ?? this.#map.sectors[sector] ?? NO_PLANES;
  }

  /** Repaints only round the sectors that have moved. */
  #movePlanes(planes: Frame["planes"]): void {
    for (const sector of new Set([...planes.keys(), ...this.#planes.keys()])) {
      const [was, is] = [this.#planesOf(sector), planes.get(sector) ?? this.#map.sectors[sector]];
      const ground = this.#model.floors.get(sector)?.ground;
      if (!is || !ground || (was.floor === is.floor && was.ceiling === is.ceiling)) continue;
      const [low, high] = [Math.min(was.floor, is.floor), Math.max(was.floor, is.floor)];
      // The pattern on a lift's side moves all the way down to the floor beside it.
      const depth = was.floor === is.floor ? 0 : 4 * HEADROOM;
      this.#terrain.repaint(grown(SECTOR_VIEW.around(ground, low - depth, high + HEADROOM), 2));
    }
    this.#planes = planes;
  }
}
