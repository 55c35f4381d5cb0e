import type { Box, Cell, Entity, Level, Point, TileKind } from "../../../src/index.js";
import { Heading } from "../../../src/index.js";
import { centreOf, clamp, cornersOf, grown, overlap } from "../geometry.js";
import { Projection } from "../projection.js";
import type { Edge } from "../raised/edges.js";
import type { Relief } from "../raised/standing.js";
import { cellsAround } from "../tiles/grid.js";
import { materialOf } from "../tiles/materials.js";

/** As Tiled draws an isometric map: a tile is twice as wide as it is tall. */
export const ISOMETRIC = new Projection({ x: 1, y: 0.5 }, { x: -1, y: 0.5 }, 1);

/** The elevations of a cell's corners, clockwise from the north-west. */
export type Corners = readonly [number, number, number, number];

/** Which corners a ramp raises. */
const UPHILL: Record<Heading, Corners> = {
  [Heading.NORTH]: [1, 1, 0, 0],
  [Heading.EAST]: [0, 1, 1, 0],
  [Heading.SOUTH]: [0, 0, 1, 1],
  [Heading.WEST]: [1, 0, 0, 1],
};

function floorOf({ floorHeight, ramp }: TileKind): Corners {
  const [a, b, c, d] = UPHILL[ramp?.heading ?? Heading.NORTH];
  const at = (share: number) => floorHeight + share * (ramp?.rise ?? 0);
  return [at(a), at(b), at(c), at(d)];
}

/** Near enough to the outline of a tree's leaves. */
function crownOf({ x, y, width, height }: Box): Edge[] {
  const at = (step: number): Point => ({
    x: x + (width / 2) * (1 - Math.cos((step * Math.PI) / 6)),
    y: y + height * (0.4 - 0.48 * Math.sin((step * Math.PI) / 6)),
  });
  return Array.from({ length: 6 }, (_, step) => [at(step), at(step + 1)]);
}

/** A level's cells as columns that rise from one base. */
export class Columns implements Relief {
  readonly base: number;
  readonly highest: number;
  /** A wall is endless, and is drawn this far above the floors round it. */
  readonly wallHeight: number;

  constructor(readonly level: Level) {
    const floors = level.kinds.flatMap(floorOf);
    this.wallHeight = level.tile.width * 0.75;
    this.base = floors.reduce((a, b) => Math.min(a, b), 0) - level.tile.width / 2;
    this.highest = floors.reduce((a, b) => Math.max(a, b), 0) + 2 * this.wallHeight;
  }

  /** Visits the cells that show in a box of the picture, from the back to the front. */
  forEachIn(box: Box, visit: (cell: Cell, kind: TileKind) => void): void {
    const { level, base, highest } = this;
    const { x, y, width, height } = level.cellsUnder(ISOMETRIC.under(box, base, highest));
    const [left, top] = [Math.max(x, level.cells.x), Math.max(y, level.cells.y)];
    const right = Math.min(x + width, level.cells.x + level.cells.width);
    const bottom = Math.min(y + height, level.cells.y + level.cells.height);
    level.forEachCell({ x: left, y: top, width: right - left, height: bottom - top }, visit);
  }

  /** Whether a wall stands on it. A pool lies flat, and a tree stands on the floor. */
  isWall(kind: TileKind): boolean {
    return kind.solid && materialOf(kind)?.form === "block";
  }

  /** Under a wall, the lowest floor beside it. Outside the map, the base. */
  floorAt(cell: Cell): Corners {
    const kind = this.level.kindAt(cell);
    if (kind && !kind.solid) return floorOf(kind);
    const floor = kind ? Math.min(...this.#floorsAround(cell, kind)) : this.base;
    return [floor, floor, floor, floor];
  }

  /** The floor, or the top of a wall that fills the cell. */
  topAt(cell: Cell): Corners {
    const kind = this.level.kindAt(cell);
    if (!kind || !this.isWall(kind) || kind.shape > 0) return this.floorAt(cell);
    const top = this.wallTopAt(cell, kind);
    return [top, top, top, top];
  }

  wallTopAt(cell: Cell, kind: TileKind): number {
    return Math.max(...this.#floorsAround(cell, kind)) + this.wallHeight;
  }

  /** Where a cell's tree is in the picture. */
  treeBox(cell: Cell): Box {
    const tile = this.level.boxOf(cell);
    const { x, y } = ISOMETRIC.at(centreOf(tile), this.floorAt(cell)[0]);
    const size = tile.width * 1.6;
    return { x: x - size / 2, y: y + size / 12 - size, width: size, height: size };
  }

  floorUnder(entity: Entity): number {
    const footprint = grown(entity, -1);
    let floor = this.base;
    this.level.forEachCell(this.level.cellsUnder(footprint), (cell) => {
      const under = cornersOf(entity).map((corner) => this.#elevationAt(cell, corner));
      floor = Math.max(floor, ...under);
    });
    return floor;
  }

  edgesBefore(footprint: Box, elevation: number, seen: Box): Edge[] {
    const { level } = this;
    const centre = centreOf(footprint);
    const edges: Edge[] = [];
    const reach = this.highest - elevation + seen.width;
    const cells = level.cellsUnder({ ...centre, width: reach, height: reach });
    cells.width = Math.min(cells.width, level.cells.width);
    cells.height = Math.min(cells.height, level.cells.height);
    level.forEachCell(cells, (cell, kind) => {
      const tile = level.boxOf(cell);
      const across = ISOMETRIC.at(tile).x;
      if (across + tile.width < seen.x || across - tile.height > seen.x + seen.width) return;
      const tops = this.topAt(cell);
      if (materialOf(kind)?.form === "tree" && tops[0] + tile.width > elevation)
        edges.push(...crownOf(this.treeBox(cell)));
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

  /** Of the floor at a point, held within the cell. */
  #elevationAt(cell: Cell, point: Point): number {
    const [northWest, northEast, , southWest] = this.floorAt(cell);
    const { x, y, width, height } = this.level.boxOf(cell);
    const eastward = clamp((point.x - x) / width, 0, 1);
    const southward = clamp((point.y - y) / height, 0, 1);
    return northWest + (northEast - northWest) * eastward + (southWest - northWest) * southward;
  }

  #floorsAround(cell: Cell, own: TileKind): number[] {
    const near = cellsAround(cell).map((it) => this.level.kindAt(it));
    const floors = near.flatMap((kind) => (kind && !kind.solid ? floorOf(kind) : []));
    if (floors.length === 0) return [own.floorHeight];
    return floors.map((floor) => Math.max(floor, Math.min(own.floorHeight, 0)));
  }
}
