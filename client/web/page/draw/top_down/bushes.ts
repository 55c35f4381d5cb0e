import type { Area, Cell, Level } from "../../../src/index.js";
import { byKeyword, noise } from "../colours.js";
import { fill, joined, oval, type Pen, stroke } from "../pen.js";
import { BUSH_WORDS } from "../tiles/materials.js";
import type { Patch } from "../tiles/patch.js";

/** The middles of a cell's clumps of leaves. */
const CLUMPS = [
  [8, 8],
  [24, 8],
  [16, 16],
  [8, 24],
  [24, 24],
] as const;

export function isBushName(name: string): boolean {
  return byKeyword([[BUSH_WORDS, true]], name) ?? false;
}

/** What it returns tells whether a cell is an open tile, or in an area, that is named as a bush. */
export function findBushes(level: Level, areas: readonly Area[]): (cell: Cell) => boolean {
  const kinds = new Set(level.kinds.filter(({ name }) => isBushName(name)));
  const isBushy = areas.map(({ name }) => isBushName(name));
  return (cell) => {
    const kind = level.kindAt(cell);
    return kind?.solid === false && (kinds.has(kind) || isBushy[level.areaAt(cell)] === true);
  };
}

/** Paler and lower than trees, since one can walk into them. */
export function paintBushes(pen: Pen, patch: Patch, isBush: (cell: Cell) => boolean): void {
  const tiles = patch.tiles.filter(isBush);
  const clumps = (shape: (x: number, y: number) => Path2D | string) =>
    patch.pattern(tiles, ({ column, row }) => {
      const shift = (salt: number) => noise(column, row, salt) * 4 - 2;
      return joined(CLUMPS.map(([x, y], at) => shape(x + shift(at), y + shift(at + 5))));
    });
  const whole = clumps((x, y) => oval(x, y, 9.5));
  stroke(pen, whole, "#2c6b3f", 3 * patch.unit);
  fill(pen, whole, "#4a9e4f");
  const tops = clumps((x, y) => oval(x - 0.5, y - 1.5, 7, 6));
  fill(pen, tops, "#63b65a");
  const leaves = clumps((x, y) => `M${x - 4} ${y - 2}q1 -3 4 -3`);
  stroke(pen, leaves, "#a4dd83", 1.5 * patch.unit);
}
