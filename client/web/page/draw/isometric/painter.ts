import { centreOf } from "../../../src/geometry.js";
import type { Box, Cell, Entity, Level, Point } from "../../../src/index.js";
import type { Camera } from "../camera.js";
import { COLLISION } from "../colours.js";
import type { Figures } from "../figures/figures.js";
import { cornersOf, grown, overlap } from "../geometry.js";
import type { Painter } from "../painter.js";
import { aside, fill, pathOf, type Pen, polygon, stroke } from "../pen.js";
import { Pieces } from "../pieces.js";
import { clipBehind, type Edge } from "../raised/horizon.js";
import { drawStanding, type Relief } from "../raised/standing.js";
import type { Scene } from "../scene.js";
import { surroundings, zoomFor } from "../tiles/grid.js";
import { isTrigger, materialOf } from "../tiles/materials.js";
import { drawTrigger } from "../tiles/triggers.js";
import { Columns } from "./columns.js";
import { forEachColumn, ISOMETRIC, paintTerrain, treeBox } from "./terrain.js";

const SKY = ["#27355c", "#5a76a8"] as const;

/** Near enough to the outline of a tree's leaves. */
function crownOf({ x, y, width, height }: Box): Edge[] {
  const at = (step: number): Point => ({
    x: x + (width / 2) * (1 - Math.cos((step * Math.PI) / 6)),
    y: y + height * (0.4 - 0.48 * Math.sin((step * Math.PI) / 6)),
  });
  return Array.from({ length: 6 }, (_, step) => [at(step), at(step + 1)]);
}

export class IsometricPainter implements Painter, Relief {
  readonly projection = ISOMETRIC;
  readonly bounds: Box;
  readonly zoom: number;
  readonly #columns: Columns;
  readonly #terrain: Pieces;

  constructor(readonly level: Level) {
    const columns = (this.#columns = new Columns(level));
    const whole = ISOMETRIC.around(level.bounds, columns.base, columns.highest);
    this.bounds = grown(whole, level.tile.width);
    this.zoom = zoomFor(level);
    this.#terrain = new Pieces(this.bounds, (pen, box) => paintTerrain(pen, columns, box));
  }

  draw(pen: Pen, camera: Camera, scene: Scene, figures: Figures): void {
    const { x, y, width, height } = camera.sight;
    const sky = pen.createLinearGradient(0, y, 0, y + height);
    SKY.forEach((colour, at) => sky.addColorStop(at, colour));
    pen.fillStyle = sky;
    pen.fillRect(x, y, width, height);
    this.#terrain.draw(pen, camera);
    forEachColumn(this.#columns, camera.sight, (cell, kind) => {
      if (!isTrigger(kind)) return;
      const [tile, top] = [this.level.boxOf(cell), Math.max(...this.#columns.topAt(cell))];
      const seen = ISOMETRIC.around(tile, top);
      aside(pen, () => {
        clipBehind(pen, seen, this.edgesBefore(tile, top, seen));
        ISOMETRIC.lay(pen, top);
        drawTrigger(pen, cell, kind, scene);
      });
    });
    drawStanding(pen, figures, this, scene.frame.self);
  }

  drawCollision(pen: Pen, { sight, pixel }: Camera): void {
    const grid = new Path2D();
    Object.assign(pen, { font: `${9 * pixel}px system-ui, sans-serif`, textAlign: "center" });
    forEachColumn(this.#columns, sight, (cell, kind) => {
      const [tile, floor] = [this.level.boxOf(cell), this.#columns.floorAt(cell)];
      if (!overlap(sight, ISOMETRIC.around(tile, floor[0]))) return;
      grid.addPath(polygon(cornersOf(tile).map((corner, at) => ISOMETRIC.at(corner, floor[at]))));
      aside(pen, () => {
        ISOMETRIC.lay(pen, floor[0]);
        fill(pen, pathOf(this.level.solidBoxes(cell)), COLLISION.solid);
      });
      if (kind.solid || floor.every((it) => it === 0)) return;
      const { x, y } = ISOMETRIC.at(centreOf(tile), (floor[0] + floor[2]) / 2);
      pen.fillStyle = COLLISION.floor;
      pen.fillText([...new Set(floor)].sort((a, b) => a - b).join("–"), x, y + 3 * pixel);
    });
    stroke(pen, grid, COLLISION.grid, pixel);
  }

  tileChanged(cell: Cell): void {
    const { base, highest } = this.#columns;
    this.#terrain.repaint(ISOMETRIC.around(surroundings(this.level, cell), base, highest));
  }

  floorUnder(entity: Entity): number {
    const footprint = grown(entity, -1);
    let floor = this.#columns.base;
    this.level.forEachCell(this.level.cellsUnder(footprint), (cell) => {
      const under = cornersOf(entity).map((corner) => this.#columns.elevationAt(cell, corner));
      floor = Math.max(floor, ...under);
    });
    return floor;
  }

  edgesBefore(footprint: Box, elevation: number, seen: Box): Edge[] {
    const { level } = this;
    const centre = centreOf(footprint);
    const edges: Edge[] = [];
    const reach = this.#columns.highest - elevation + seen.width;
    const cells = level.cellsUnder({ ...centre, width: reach, height: reach });
    cells.width = Math.min(cells.width, level.cells.width);
    cells.height = Math.min(cells.height, level.cells.height);
    level.forEachCell(cells, (cell, kind) => {
      const tile = level.boxOf(cell);
      const across = ISOMETRIC.at(tile).x;
      if (across + tile.width < seen.x || across - tile.height > seen.x + seen.width) return;
      const tops = this.#columns.topAt(cell);
      if (materialOf(kind)?.form === "tree" && tops[0] + tile.width > elevation)
        edges.push(...crownOf(treeBox(this.#columns, cell)));
      if (Math.max(...tops) <= elevation + 1 || overlap(tile, grown(footprint, -2))) return;
      const [northWest, northEast, , southWest] = cornersOf(tile);
      const back = ISOMETRIC.at(northWest, tops[0]);
      edges.push(
        [ISOMETRIC.at(southWest, tops[3]), back],
        [back, ISOMETRIC.at(northEast, tops[1])],
      );
    });
    return edges;
  }

  waterAround(entity: Entity): number | undefined {
    const isWet = this.level.kindAt(this.level.cellAt(centreOf(entity)))?.water;
    return isWet && entity.elevation < 0 ? 0 : undefined;
  }
}
