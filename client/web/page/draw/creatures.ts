import type { Point } from "../../src/index.js";
import { INK, SHADOW } from "./colours.js";
import { type Figure, shaded, solid } from "./figure.js";
import { fill, grown, oval, type Pen } from "./pen.js";

const SIDES = [-1, 1];

/** What tells one sort of creature from another. */
interface Features {
  radius: number;
  /** Drawn behind the body, whose top is at `top`. */
  behind?: (pen: Pen, top: number, colour: string) => void;
  /** Drawn over it. `face` is the point between the eyes. */
  before?: (pen: Pen, top: number, face: Point) => void;
}

function creature({ radius, behind, before }: Features): Figure["draw"] {
  return (pen, { box, entity, colour, seconds, stride }) => {
    const floor = box.y + box.height;
    fill(pen, oval(1, floor - 1, box.width / 2 + 1, 4), SHADOW);
    for (const side of SIDES) {
      const lift = Math.max(side * Math.sin(stride), 0) * 2.5;
      fill(pen, oval(side * 5.5, floor - 1.5 - lift, 3.6, 2.4), INK);
    }
    pen.translate(0, -1.5 - Math.abs(Math.sin(stride)) * 1.6);
    behind?.(pen, box.y, colour);
    shaded(pen, grown(box, -0.8), radius, colour);

    const angle = ((entity.facing - 2) * Math.PI) / 4;
    const [x, y] = [Math.cos(angle) * 4.4, Math.sin(angle) * 3.2 - 2];
    before?.(pen, box.y, { x, y });
    const isBlinking = (seconds + entity.id * 0.7) % 4 > 3.88;
    for (const side of SIDES) {
      fill(pen, oval(x + side * 4, y, 1.9, isBlinking ? 0.6 : 3), INK);
      if (!isBlinking) fill(pen, oval(x + side * 4 + 0.5, y - 1.2, 0.7), "#fff");
    }
  };
}

export const PLAYER: Figure = { draw: creature({ radius: 7 }) };

export const CREATURE: Figure = {
  draw: creature({
    radius: 11,
    behind(pen, top, colour) {
      for (const side of SIDES) solid(pen, oval(side * 7, top + 2, 3.6, 4.6), colour);
    },
  }),
};

export const PERSON: Figure = {
  draw: creature({
    radius: 10,
    before(pen, top) {
      solid(pen, oval(0, top + 2, 13, 3.4), "#e9c46a");
      solid(pen, new Path2D(`M-7 ${top + 2}q0 -8 7 -8t7 8q-7 2 -14 0z`), "#f4d88a");
    },
  }),
};

export const DOG: Figure = {
  colour: "#e2b27c",
  draw: creature({
    radius: 10,
    before(pen, top, { x, y }) {
      for (const side of SIDES) solid(pen, oval(side * 11, top + 8, 3, 6.5), "#8a5a3b");
      fill(pen, oval(x, y + 5.5, 4.6, 3.2), "#fff4e2");
      fill(pen, oval(x, y + 4.4, 2, 1.4), INK);
    },
  }),
};

export const BIRD: Figure = {
  colour: "#fffaf0",
  draw: creature({
    radius: 12,
    behind(pen, top) {
      for (const x of [-4, 4, 0]) solid(pen, oval(x, top - 1 + Math.abs(x) / 3, 2.8, 4), "#f0564a");
    },
    before(pen, _top, { x, y }) {
      fill(pen, new Path2D(`M${x - 3.5} ${y + 3}h7l-3.5 5z`), "#f79a2e");
    },
  }),
};
