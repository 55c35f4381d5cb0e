import type { Box, Cell, Level, TileKind } from "../../../src/index.js";
import { type Material, materialOf } from "./materials.js";
import { type Loop, roundedPath, traceOutlines, withoutStairs } from "./outline.js";
import { grown } from "../geometry.js";
import { type Shape, toPath } from "../pen.js";

/** Patterns are drawn for a tile of this many pixels, and scaled. */
export const PATTERN_TILE = 32;

export const WHOLE_TILE: Box = { x: 0, y: 0, width: PATTERN_TILE, height: PATTERN_TILE };

export interface Tile extends Cell {
  kind: TileKind;
  material: Material | undefined;
}

/** The tiles that show in a box of a level, with enough around them that no outline ends in it. */
export class Patch {
  /** Row after row. */
  readonly tiles: Tile[] = [];
  /** The size of one pixel of a pattern. */
  readonly unit: number;
  readonly #cells: Box;
  readonly #pixels: Box;

  constructor(
    readonly level: Level,
    box: Box,
  ) {
    const { width, height } = level.tile;
    this.unit = Math.min(width, height) / PATTERN_TILE;
    this.#cells = level.cellsUnder(grown(box, 2 * Math.max(width, height)));
    const corner = { x: Math.floor(box.x), y: Math.floor(box.y) };
    const size = { width: Math.ceil(box.width), height: Math.ceil(box.height) };
    this.#pixels = grown({ ...corner, ...size }, Math.ceil(this.unit * PATTERN_TILE));
    level.forEachCell(this.#cells, (cell, kind) => {
      this.tiles.push({ ...cell, kind, material: materialOf(kind) });
    });
  }

  /** The materials of one form, in an order that neighbouring patches agree on. */
  materials<Form extends Material["form"]>(form: Form): Extract<Material, { form: Form }>[] {
    const all = new Set(this.tiles.map(({ material }) => material));
    return [...all]
      .filter((it): it is Extract<Material, { form: Form }> => it?.form === form)
      .sort((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
  }

  /** The outline of these whole cells. */
  cellPath(cells: Cell[], radius: number): Path2D {
    const { x, y, width, height } = this.#cells;
    const bits = new Uint8Array(width * height);
    for (const { column, row } of cells) bits[(row - y) * width + column - x] = 1;
    const { tile } = this.level;
    const inPixels = (loop: Loop) =>
      loop.map((at) => ({ x: (x + at.x) * tile.width, y: (y + at.y) * tile.height }));
    return roundedPath(traceOutlines({ width, height, bits }).map(inPixels), radius);
  }

  /** The outline of what is solid in these tiles. */
  solidPath(tiles: Tile[], radius: number): Path2D {
    if (tiles.every(({ kind }) => kind.shape === 0)) return this.cellPath(tiles, radius);
    const { x, y, width, height } = this.#pixels;
    const bits = new Uint8Array(width * height);
    for (const part of tiles.flatMap((tile) => this.level.solidBoxes(tile))) {
      const left = Math.max(part.x - x, 0);
      const right = Math.min(part.x + part.width - x, width);
      const bottom = Math.min(part.y + part.height - y, height);
      for (let row = Math.max(part.y - y, 0); row < bottom && left < right; ++row) {
        bits.fill(1, row * width + left, row * width + right);
      }
    }
    const inPlace = (loop: Loop) => withoutStairs(loop).map((at) => ({ x: x + at.x, y: y + at.y }));
    return roundedPath(traceOutlines({ width, height, bits }).map(inPlace), radius);
  }

  /** One path from a shape for each tile, which is given as if that were 32 pixels wide and at 0, 0. */
  pattern(tiles: Tile[], shapeOf: (tile: Tile) => Shape): Path2D {
    const whole = new Path2D();
    const { width, height } = this.level.tile;
    const scale = { a: width / PATTERN_TILE, d: height / PATTERN_TILE };
    for (const tile of tiles) {
      const place = { ...scale, e: tile.column * width, f: tile.row * height };
      whole.addPath(toPath(shapeOf(tile)), place);
    }
    return whole;
  }
}
