import type { Box, Point } from "../../src/index.js";

export type Pen = CanvasRenderingContext2D;
/** A path, or the text that SVG has for one. */
export type Shape = Path2D | string;

export function toPath(shape: Shape): Path2D {
  return typeof shape === "string" ? new Path2D(shape) : shape;
}

/** Undoes whatever `draw` does to the pen's transform, clip and styles. */
export function aside(pen: Pen, draw: () => void): void {
  pen.save();
  draw();
  pen.restore();
}

export function fill(pen: Pen, shape: Shape, colour: string, rule?: CanvasFillRule): void {
  pen.fillStyle = colour;
  pen.fill(toPath(shape), rule);
}

export function stroke(pen: Pen, shape: Shape, colour: string, width: number): void {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.lineCap = pen.lineJoin = "round";
  pen.stroke(toPath(shape));
}

export function outlined(pen: Pen, shape: Shape, colour: string, outline: string, width: number) {
  const path = toPath(shape);
  fill(pen, path, colour);
  stroke(pen, path, outline, width);
}

export function oval(x: number, y: number, radiusX: number, radiusY = radiusX): Path2D {
  const path = new Path2D();
  path.ellipse(x, y, radiusX, radiusY, 0, 0, 2 * Math.PI);
  return path;
}

export function rounded({ x, y, width, height }: Box, radius = 0): Path2D {
  const path = new Path2D();
  path.roundRect(x, y, width, height, radius);
  return path;
}

export function polygon(corners: readonly Point[]): Path2D {
  const path = polyline(corners);
  path.closePath();
  return path;
}

export function polyline(points: readonly Point[]): Path2D {
  const path = new Path2D();
  for (const { x, y } of points) path.lineTo(x, y);
  return path;
}

export function joined(shapes: readonly Shape[]): Path2D {
  const path = new Path2D();
  for (const shape of shapes) path.addPath(toPath(shape));
  return path;
}

export function pathOf(boxes: readonly Box[]): Path2D {
  const path = new Path2D();
  for (const { x, y, width, height } of boxes) path.rect(x, y, width, height);
  return path;
}
