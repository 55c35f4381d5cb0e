import type { Box, Point, Size } from "../../src/index.js";
import { clamp } from "./geometry.js";
import type { Painter } from "./painter.js";

/** Where the picture lies on the canvas: its point p is at canvas pixel p * scale - origin. */
export class Camera {
  readonly scale: number;
  readonly origin: Point;
  /** What shows, in the picture's units. */
  readonly sight: Box;

  /**
   * `density` is canvas pixels for each CSS pixel. `focus` is in the picture, `view` in the world.
   * With a `centring` of 0 it stops at the edges of the map; with 1 the focus is in the middle.
   */
  constructor(
    canvas: Size,
    readonly density: number,
    focus: Point,
    { painter, view }: { painter: Painter; view: Size },
    zoom: number,
    centring: number,
  ) {
    const { bounds, level, projection } = painter;
    // Nothing is sent from beyond the view, so the view fills the screen, or the whole map does.
    const ground = projection.under({ x: 0, y: 0, width: canvas.width, height: canvas.height });
    const fitting = (side: keyof Size) =>
      level.bounds[side] <= view[side] / 2 ? 0 : ground[side] / view[side];
    const comfortable = painter.zoom * density;
    const scale = (this.scale = Math.max(fitting("width"), fitting("height"), comfortable) * zoom);

    const start = (axis: keyof Point, side: keyof Size) => {
      const half = canvas[side] / scale / 2;
      const reach = Math.min(half, bounds[side] / 2);
      const onMap = clamp(focus[axis], bounds[axis] + reach, bounds[axis] + bounds[side] - reach);
      const slack = Math.max(view[side] / 2 - reach, 0);
      const aside = clamp(onMap - focus[axis], -slack, slack) * (1 - centring);
      return Math.round((focus[axis] + aside - half) * scale);
    };
    const { x, y } = (this.origin = { x: start("x", "width"), y: start("y", "height") });
    this.sight = {
      x: x / scale,
      y: y / scale,
      width: canvas.width / scale,
      height: canvas.height / scale,
    };
  }

  /** One CSS pixel, in the picture's units. */
  get pixel(): number {
    return this.density / this.scale;
  }

  /** A box or a point of the picture, in CSS pixels. */
  onScreen({ x, y, width = 0, height = 0 }: Point & Partial<Size>): Box {
    const { scale, origin, density, pixel } = this;
    const corner = { x: (x * scale - origin.x) / density, y: (y * scale - origin.y) / density };
    return { ...corner, width: width / pixel, height: height / pixel };
  }
}
