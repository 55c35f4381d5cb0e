import type { Box, Entity } from "../../../src/index.js";
import { INK } from "../colours.js";
import { fill, joined, outlined, type Pen, rounded, type Shape, stroke } from "../pen.js";

/** What a figure is drawn from. Its box is 24 units on its shorter side, and centred on 0, 0. */
export interface Pose {
  box: Box;
  entity: Entity;
  colour: string;
  seconds: number;
  /** Where it is in its stride, in radians; 0 when it stands. */
  stride: number;
  /** Where it faces and where it aims, in radians clockwise from the picture's right. */
  gaze: number;
  aim: number;
  /** How far from its middle its basic attack lands. */
  reach: number;
  /** For its own shadow. It is clear where the painter casts shadows, or there are none. */
  shadow: string;
}

export interface Figure {
  draw(pen: Pen, pose: Pose): void;
  /** Its own, unless the entity has a `color`. Without either, the kind's name picks one. */
  colour?: string;
  /** In pixels: a larger box is drawn with more units, so that its lines stay fine. */
  largest?: number;
  /** Others walk over it. */
  isFlat?: boolean;
  /** Where there are heights it is the top of a block, and not a cut-out that stands upright. */
  isBlock?: boolean;
}

export const UNITS = 24;
export const LINE = 1.6;

export function solid(pen: Pen, shape: Shape, colour: string): void {
  outlined(pen, shape, colour, INK, LINE);
}

/** A line in a line of ink that is `outer` wide. */
export function lined(pen: Pen, shape: Shape, colour: string, width: number, outer = width + 2.6) {
  stroke(pen, shape, INK, outer);
  stroke(pen, shape, colour, width);
}

/** A body with a darker underside. */
export function shaded(pen: Pen, box: Box, radius: number, colour: string): void {
  const body = rounded(box, radius);
  fill(pen, body, colour);
  const top = rounded({ ...box, height: box.height - 4 }, radius);
  fill(pen, joined([body, top]), "rgb(40 20 70 / 0.22)", "evenodd");
  stroke(pen, body, INK, LINE);
}
