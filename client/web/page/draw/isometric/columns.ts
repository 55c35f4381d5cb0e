import { clamp } from "../../../src/geometry.js";
import { type Cell, Heading, type Level, type Point, type TileKind } from "../../../src/index.js";
import { cellsAround } from "../tiles/grid.js";
import { materialOf } from "../tiles/materials.js";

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

/** A level's cells as columns that rise from one base. */
export class Columns {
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

  /** Of the floor at a point, held within the cell. */
  elevationAt(cell: Cell, point: Point): number {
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
