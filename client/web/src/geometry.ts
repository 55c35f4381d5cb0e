/** In pixels; x grows east and y grows south. */
export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** `x` and `y` are its top-left corner. */
export interface Box extends Point, Size {}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

/** The point `share` of the way along, held between the two ends. */
export function between(from: Point, to: Point, share: number): Point {
  const held = clamp(share, 0, 1);
  return { x: from.x + (to.x - from.x) * held, y: from.y + (to.y - from.y) * held };
}

export function centreOf(box: Box): Point {
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}
