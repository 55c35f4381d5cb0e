import type { Box, Cell, Level } from "../../../src/index.js";
import { COLLISION } from "../colours.js";
import { grown } from "../geometry.js";
import type { Drawing } from "../painter.js";
import { fill, pathOf } from "../pen.js";

/** In CSS pixels: how large a tile should look, if the view allows a choice. */
const TILE_ON_SCREEN = 40;

export function zoomFor({ tile }: Level): number {
  return TILE_ON_SCREEN / Math.max(tile.width, tile.height);
}

export function cellBeside({ column, row }: Cell, across: number, down: number): Cell {
  return { column: column + across, row: row + down };
}

/** The cell and its eight neighbours, row after row. */
export function cellsAround(cell: Cell): Cell[] {
  return [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((across) => cellBeside(cell, across, down)));
}

/** The pixels whose look depends on a cell. */
export function surroundings(level: Level, cell: Cell): Box {
  const tile = level.boxOf(cell);
  return grown(tile, 2 * Math.max(tile.width, tile.height));
}

/** For the debug view of a flat world: the grid, and the solid pixels. */
export function drawGrid({ pen, camera: { sight, pixel }, frame: { level } }: Drawing): void {
  const solids: Box[] = [];
  pen.fillStyle = COLLISION.grid;
  level.forEachCell(level.cellsUnder(sight), (cell) => {
    const { x, y, width, height } = level.boxOf(cell);
    pen.fillRect(x, y, width, pixel);
    pen.fillRect(x, y, pixel, height);
    solids.push(...level.solidBoxes(cell));
  });
  fill(pen, pathOf(solids), COLLISION.solid);
}
