import type { Box } from "../../src/index.js";
import { grown, overlap } from "./geometry.js";
import type { Drawing } from "./painter.js";
import { aside, type Pen } from "./pen.js";

/** In canvas pixels, so that pieces meet without a seam at any scale. */
const PIECE = 256;

/** What seldom changes in a picture, painted a piece at a time as it comes into sight. */
export class Pieces {
  readonly #pieces = new Map<string, { box: Box; image: HTMLCanvasElement }>();
  #scale = 0;
  /** No piece lies outside it. */
  #extent: Box = { x: 0, y: 0, width: 0, height: 0 };

  /** `paint` must draw all that shows in `box`. It is called only for boxes that meet `bounds`. */
  constructor(
    private readonly bounds: Box,
    private readonly paint: (pen: Pen, box: Box) => void,
  ) {}

  draw({ pen, camera: { origin, sight, scale } }: Drawing): void {
    if (scale !== this.#scale) this.#pieces.clear();
    this.#scale = scale;
    const first = (at: number) => Math.floor(at / PIECE) * PIECE;
    aside(pen, () => {
      pen.resetTransform();
      for (let y = first(origin.y); y < origin.y + pen.canvas.height; y += PIECE) {
        for (let x = first(origin.x); x < origin.x + pen.canvas.width; x += PIECE) {
          const image = this.#piece(x, y);
          if (image) pen.drawImage(image, x - origin.x, y - origin.y);
        }
      }
    });
    const near = grown(sight, (2 * PIECE) / scale);
    this.#forget((box) => !overlap(box, near));
    this.#extent = grown(near, PIECE / scale);
  }

  /** Call it when something has changed in that part of the picture. */
  repaint(changed: Box): void {
    // A joiner may be told of millions of cells, nearly all far away.
    if (overlap(this.#extent, changed)) this.#forget((box) => overlap(box, changed));
  }

  #forget(isStale: (box: Box) => boolean): void {
    for (const [key, { box }] of this.#pieces) if (isStale(box)) this.#pieces.delete(key);
  }

  #piece(x: number, y: number): HTMLCanvasElement | undefined {
    const scale = this.#scale;
    const key = `${x} ${y}`;
    const box = { x: x / scale, y: y / scale, width: PIECE / scale, height: PIECE / scale };
    if (this.#pieces.has(key) || !overlap(box, this.bounds)) return this.#pieces.get(key)?.image;
    const image = Object.assign(document.createElement("canvas"), { width: PIECE, height: PIECE });
    const pen = image.getContext("2d");
    if (!pen) return undefined;
    pen.setTransform(scale, 0, 0, scale, -x, -y);
    this.paint(pen, box);
    this.#pieces.set(key, { box, image });
    return image;
  }
}
