import { type Box, clamp, type Point, type Size } from "../../src/geometry.js";

/** In CSS pixels: how large a tile should look, if the view allows a choice. */
const TILE_ON_SCREEN = 40;

/** Where the world lies on the canvas: world pixel p is at canvas pixel p * scale - origin. */
export class Camera {
  readonly scale: number;
  readonly origin: Point;
  /** What shows, in world pixels. */
  readonly sight: Box;

  /** `density` is canvas pixels for each CSS pixel. */
  constructor(
    canvas: Size,
    readonly density: number,
    focus: Point,
    world: { view: Size; tile: Size; bounds: Box },
    zoom: number,
  ) {
    const { view, tile, bounds } = world;
    // Nothing is sent from beyond the view, so the view fills the screen, or the whole map does.
    const fitting = (side: keyof Size) =>
      bounds[side] <= view[side] / 2 ? 0 : canvas[side] / view[side];
    const comfortable = (TILE_ON_SCREEN * density) / Math.max(tile.width, tile.height);
    const scale = (this.scale = Math.max(fitting("width"), fitting("height"), comfortable) * zoom);

    const start = (axis: keyof Point, side: keyof Size) => {
      const half = canvas[side] / scale / 2;
      const reach = Math.min(half, bounds[side] / 2);
      const onMap = clamp(focus[axis], bounds[axis] + reach, bounds[axis] + bounds[side] - reach);
      const slack = Math.max(view[side] / 2 - reach, 0);
      return Math.round((clamp(onMap, focus[axis] - slack, focus[axis] + slack) - half) * scale);
    };
    const { x, y } = (this.origin = { x: start("x", "width"), y: start("y", "height") });
    this.sight = {
      x: x / scale,
      y: y / scale,
      width: canvas.width / scale,
      height: canvas.height / scale,
    };
  }

  /** In CSS pixels. */
  onScreen({ x, y }: Point): Point {
    const { scale, origin, density } = this;
    return { x: (x * scale - origin.x) / density, y: (y * scale - origin.y) / density };
  }
}
