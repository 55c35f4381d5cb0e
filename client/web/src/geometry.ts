/** One pixel, in the wire's fixed-point numbers. */
export const FIXED_ONE = 65536;

/** In pixels; x grows east and y grows south. */
export interface Point {
  x: number;
  y: number;
}

/** A point, and how high it is. Only isometric and sector worlds have elevations other than 0. */
export interface Spot extends Point {
  elevation: number;
}

export interface Size {
  width: number;
  height: number;
}

/** `x` and `y` are its top-left corner. */
export interface Box extends Point, Size {}
