import type { Box, Point } from "../../src/index.js";
import { boundsOf, cornersOf } from "./geometry.js";
import { type Pen, polyline } from "./pen.js";

/** How the world is laid on a flat picture, whose unit is about one pixel of the world. */
export class Projection {
  /** `east` and `south` are where one pixel that way goes; one pixel of elevation goes `lift` up. */
  constructor(
    private readonly east: Point,
    private readonly south: Point,
    readonly lift: number,
  ) {}

  at({ x, y }: Point, elevation = 0): Point {
    const { east, south, lift } = this;
    return { x: x * east.x + y * south.x, y: x * east.y + y * south.y - elevation * lift };
  }

  /** The way along the ground that looks like `way` in the picture. */
  onGround(way: Point): Point {
    const { east, south } = this;
    const area = east.x * south.y - east.y * south.x;
    return {
      x: (way.x * south.y - way.y * south.x) / area,
      y: (way.y * east.x - way.x * east.y) / area,
    };
  }

  /** An angle on the ground, as it looks in the picture. */
  turn(angle: number): number {
    const { x, y } = this.at({ x: Math.cos(angle), y: Math.sin(angle) });
    return Math.atan2(y, x);
  }

  /** What holds the picture of a box that stands between two elevations. */
  around(box: Box, low = 0, high = low): Box {
    return boundsOf(cornersOf(box).flatMap((it) => [this.at(it, low), this.at(it, high)]));
  }

  /** What holds all the ground between two elevations that shows in a box of the picture. */
  under(box: Box, low = 0, high = low): Box {
    const [top, height] = [box.y + low * this.lift, box.height + (high - low) * this.lift];
    return boundsOf(cornersOf({ ...box, y: top, height }).map((it) => this.onGround(it)));
  }

  /** A level line through these points. */
  line(points: readonly Point[], elevation: number): Path2D {
    return polyline(points.map((it) => this.at(it, elevation)));
  }

  /** An upright line. */
  post(foot: Point, low: number, high: number): Path2D {
    return polyline([this.at(foot, low), this.at(foot, high)]);
  }

  /** Has `draw` draw on the ground at this elevation, in the world's own pixels. */
  lay(pen: Pen, elevation: number, draw: () => void): void {
    const { east, south, lift } = this;
    pen.save();
    pen.transform(east.x, east.y, south.x, south.y, 0, -elevation * lift);
    draw();
    pen.restore();
  }
}

export const FLAT = new Projection({ x: 1, y: 0 }, { x: 0, y: 1 }, 0);
