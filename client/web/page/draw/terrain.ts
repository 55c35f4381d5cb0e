import type { Area, Box, Cell, Level } from "../../src/index.js";
import { paintAreas, placeAreas, type PlacedArea } from "./areas.js";
import type { Camera } from "./camera.js";
import { baseGround, paintGround } from "./ground.js";
import type { Ground } from "./materials.js";
import { Patch } from "./patch.js";
import { grown, overlap, type Pen, rounded, stroke } from "./pen.js";
import { paintSolids } from "./solids.js";

/** In canvas pixels, so that pieces meet without a seam at any scale. */
const PIECE = 256;

/** What stands still in a level, painted a piece at a time as it comes into sight. */
export class Terrain {
  readonly #pieces = new Map<string, { box: Box; image: HTMLCanvasElement }>();
  readonly #base: Ground;
  readonly #areas: PlacedArea[];

  constructor(
    readonly level: Level,
    readonly scale: number,
    areas: readonly Area[],
  ) {
    this.#base = baseGround(level);
    this.#areas = placeAreas(level, areas);
  }

  /** The pen must be in canvas pixels. */
  draw(pen: Pen, { origin, sight }: Camera): void {
    const first = (at: number) => Math.floor(at / PIECE) * PIECE;
    for (let y = first(origin.y); y < origin.y + pen.canvas.height; y += PIECE) {
      for (let x = first(origin.x); x < origin.x + pen.canvas.width; x += PIECE) {
        const image = this.#piece(x, y);
        if (image) pen.drawImage(image, x - origin.x, y - origin.y);
      }
    }
    const near = grown(sight, (2 * PIECE) / this.scale);
    this.#forget((box) => !overlap(box, near));
  }

  /** Call it when a cell has changed. */
  repaint(cell: Cell): void {
    const tile = this.level.boxOf(cell);
    const affected = grown(tile, 2 * Math.max(tile.width, tile.height));
    this.#forget((box) => overlap(box, affected));
  }

  #forget(isStale: (box: Box) => boolean): void {
    for (const [key, { box }] of this.#pieces) if (isStale(box)) this.#pieces.delete(key);
  }

  #piece(x: number, y: number): HTMLCanvasElement | undefined {
    const { scale, level } = this;
    const key = `${x} ${y}`;
    const box = { x: x / scale, y: y / scale, width: PIECE / scale, height: PIECE / scale };
    if (this.#pieces.has(key) || !overlap(box, grown(level.bounds, level.tile.width))) {
      return this.#pieces.get(key)?.image;
    }
    const image = Object.assign(document.createElement("canvas"), { width: PIECE, height: PIECE });
    const pen = image.getContext("2d");
    if (!pen) return undefined;
    pen.setTransform(scale, 0, 0, scale, -x, -y);
    const patch = new Patch(level, box);
    stroke(pen, rounded(level.bounds), "#2c3449", 10 * patch.unit);
    paintGround(pen, patch, this.#base);
    paintAreas(pen, patch, this.#areas);
    paintSolids(pen, patch);
    this.#pieces.set(key, { box, image });
    return image;
  }
}
