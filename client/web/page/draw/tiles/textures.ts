import type { Cell } from "../../../src/index.js";
import { noise } from "../colours.js";
import type { Shape } from "../pen.js";

export type Texture = "tufts" | "pebbles" | "planks" | "slabs" | "ripples";

function scatter(cell: Cell, salt: number): [x: number, y: number] {
  const along = (axis: number) => 5 + 22 * noise(cell.column, cell.row, salt * 2 + axis);
  return [along(1), along(2)];
}

export const TEXTURES: Record<Texture, (cell: Cell) => Shape> = {
  tufts(cell) {
    if (noise(cell.column, cell.row) > 0.4) return "";
    const [x, y] = scatter(cell, 1);
    return `M${x - 2} ${y}l-1.5 -3M${x} ${y}v-4.5M${x + 2} ${y}l1.5 -3`;
  },
  pebbles(cell) {
    const path = new Path2D();
    for (let salt = 0; salt < noise(cell.column, cell.row) * 3 - 1; ++salt) {
      path.ellipse(...scatter(cell, salt), 1.2, 0.5, 0, 0, 2 * Math.PI);
      path.moveTo(...scatter(cell, salt + 1));
    }
    return path;
  },
  planks: ({ column, row }) => `M0 0h32M0 16h32${(column + row) % 2 === 0 ? "M8 0" : "M24 16"}v16`,
  slabs: () => "M0 32V0h32",
  ripples(cell) {
    if (noise(cell.column, cell.row) > 0.6) return "";
    const [x, y] = scatter(cell, 1);
    return `M${x - 6} ${y}q3 3 6 0q3 3 6 0`;
  },
};
