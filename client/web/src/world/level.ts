import { damaged } from "../error.js";
import type { SectorMap, Shape, TileKind, TileMap } from "../generated/world_pb.js";
import type { Box, Point, Size } from "../geometry.js";
import { Sectors } from "./sectors.js";

export interface Cell {
  column: number;
  row: number;
}

/** Pairs of a count and an index below `limit`, spelled out. */
function unpackRuns(runs: number[], size: number, limit: number): Uint32Array {
  const total = runs.reduce((sum, count, at) => (at % 2 === 0 ? sum + count : sum), 0);
  if (total !== size) throw damaged("its cells do not fill it");
  const cells = new Uint32Array(size);
  for (let at = 0, filled = 0; at < runs.length; at += 2) {
    const [count = 0, index = limit] = runs.slice(at, at + 2);
    if (index >= limit) throw damaged("a cell's index is out of range");
    cells.fill(index, filled, (filled += count));
  }
  return cells;
}

/** One map of a world, with the tile changes so far. */
export class Level {
  readonly tile: Size;
  /** Its extent in cells. */
  readonly cells: Box;
  /** Its extent in pixels. */
  readonly bounds: Box;
  readonly kinds: readonly TileKind[];
  readonly spawns: readonly Point[];
  /** Only in a world of sectors, whose tiles are blank. */
  readonly sectors: Sectors | undefined;
  readonly #shapes: Shape[];
  readonly #kindOfCell: Uint32Array;
  readonly #areaOfCell: Uint32Array | undefined;

  constructor(
    readonly index: number,
    readonly name: string,
    map: TileMap,
    areaCount: number,
    sectors?: SectorMap,
  ) {
    if (map.tileWidth === 0 || map.tileHeight === 0) throw damaged("its tiles have no size");
    this.tile = { width: map.tileWidth, height: map.tileHeight };
    this.cells = { x: map.firstColumn, y: map.firstRow, width: map.columns, height: map.rows };
    this.bounds = {
      x: map.firstColumn * map.tileWidth,
      y: map.firstRow * map.tileHeight,
      width: map.columns * map.tileWidth,
      height: map.rows * map.tileHeight,
    };
    this.kinds = map.kinds;
    this.spawns = map.spawns;
    this.sectors = sectors && new Sectors(sectors);
    this.#shapes = map.shapes;
    const size = map.columns * map.rows;
    this.#kindOfCell = unpackRuns(map.runs, size, map.kinds.length);
    if (map.areaRuns.length > 0) this.#areaOfCell = unpackRuns(map.areaRuns, size, areaCount);
  }

  /** Undefined outside the map. */
  kindAt(cell: Cell): TileKind | undefined {
    return this.kinds[this.#kindOfCell[this.#indexOf(cell)] ?? -1];
  }

  /** An index into `World.areas`. */
  areaAt(cell: Cell): number {
    return this.#areaOfCell?.[this.#indexOf(cell)] ?? 0;
  }

  cellAt({ x, y }: Point): Cell {
    return { column: Math.floor(x / this.tile.width), row: Math.floor(y / this.tile.height) };
  }

  boxOf({ column, row }: Cell): Box {
    return { x: column * this.tile.width, y: row * this.tile.height, ...this.tile };
  }

  /** The cells that a box of pixels touches, whether or not the map has them. */
  cellsUnder(box: Box): Box {
    const { column, row } = this.cellAt(box);
    return {
      x: column,
      y: row,
      width: Math.ceil((box.x + box.width) / this.tile.width) - column,
      height: Math.ceil((box.y + box.height) / this.tile.height) - row,
    };
  }

  /** Visits those of `cells` that the map has, row after row. */
  forEachCell(cells: Box, visit: (cell: Cell, kind: TileKind) => void): void {
    for (let row = cells.y; row < cells.y + cells.height; ++row) {
      for (let column = cells.x; column < cells.x + cells.width; ++column) {
        const kind = this.kindAt({ column, row });
        if (kind) visit({ column, row }, kind);
      }
    }
  }

  /** A cell's solid pixels: none, the whole tile, or a shape's stretches. */
  solidBoxes(cell: Cell): Box[] {
    const kind = this.kindAt(cell);
    if (!kind?.solid) return [];
    return this.#boxesOfShape(cell, kind.shape) ?? [this.boxOf(cell)];
  }

  /** The pixels of a cell's one-way floor, if that is not level. */
  slopeBoxes(cell: Cell): Box[] {
    return this.#boxesOfShape(cell, this.kindAt(cell)?.oneWayShape ?? 0) ?? [];
  }

  #boxesOfShape(cell: Cell, shape: number): Box[] | undefined {
    const whole = this.boxOf(cell);
    const spans = this.#shapes[shape - 1]?.spans;
    if (!spans) return undefined;
    return Array.from({ length: spans.length / 3 }, (_, span) => {
      const [row = 0, x = 0, width = 0] = spans.slice(span * 3, span * 3 + 3);
      return { x: whole.x + x, y: whole.y + row, width, height: 1 };
    });
  }

  /** The client calls it, with a cell and a kind that the level has. */
  setKind(cell: Cell, kind: number): void {
    this.#kindOfCell[this.#indexOf(cell)] = kind;
  }

  #indexOf({ column, row }: Cell): number {
    const { x, y, width, height } = this.cells;
    const isInside = column >= x && column < x + width && row >= y && row < y + height;
    return isInside ? (row - y) * width + column - x : -1;
  }
}
