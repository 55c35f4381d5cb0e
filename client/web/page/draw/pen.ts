import type { Box, Point } from "../../src/index.js";

export type Pen = CanvasRenderingContext2D;

/** Undoes whatever `draw` does to the pen's transform, clip and styles. */
export function aside(pen: Pen, draw: () => void): void {
  pen.save();
  draw();
  pen.restore();
}

export function fill(pen: Pen, path: Path2D, colour: string): void {
  pen.fillStyle = colour;
  pen.fill(path);
}

export function stroke(pen: Pen, path: Path2D, colour: string, width: number): void {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.lineCap = pen.lineJoin = "round";
  pen.stroke(path);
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

/** A negative margin shrinks it. */
export function grown({ x, y, width, height }: Box, margin: number): Box {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

export function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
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

/** Also covers the hairline that smoothing would leave between it and its neighbours. */
export function fillSeamless(pen: Pen, path: Path2D, colour: string): void {
  fill(pen, path, colour);
  stroke(pen, path, colour, 0.6);
}

export function pathOf(boxes: readonly Box[]): Path2D {
  const path = new Path2D();
  for (const { x, y, width, height } of boxes) path.rect(x, y, width, height);
  return path;
}
