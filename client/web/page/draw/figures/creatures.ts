import type { Point } from "../../../src/index.js";
import { INK } from "../colours.js";
import { grown } from "../geometry.js";
import { aside, fill, oval, type Pen, stroke } from "../pen.js";
import { drawAction, postureOfAction } from "./actions.js";
import { type Figure, type Pose, shaded, solid, UNITS } from "./figure.js";
import { type Eyes, postureOfMove } from "./moves.js";

const SIDES = [-1, 1];

/** What tells one sort of creature from another. */
interface Features extends Pick<Figure, "colour"> {
  radius: number;
  /** Drawn behind the body, whose top is at `top`. */
  behind?: (pen: Pen, top: number, colour: string) => void;
  /** Drawn over it. `face` is the point between the eyes. */
  before?: (pen: Pen, top: number, face: Point) => void;
}

function creature(features: Features): Figure {
  return { colour: features.colour, draw: (pen, pose) => drawCreature(pen, pose, features) };
}

function drawCreature(pen: Pen, pose: Pose, { radius, behind, before }: Features): void {
  const { box, colour, gaze, shadow } = pose;
  const floor = box.y + box.height;
  const posture = { ...postureOfMove(pose), ...postureOfAction(pose) };
  const { lean = 0, stretch = 1, spin = 0, eyes = "open", hands = [] } = posture;
  fill(pen, oval(1, floor - 1, box.width / 2 + 1, 4), shadow);
  aside(pen, () => posture.scenery?.(pen));
  // What is held up or away would cover the face.
  const isHeldBehind = Math.sin(pose.aim) < -0.3 && pose.entity.actionState !== "stunned";
  if (isHeldBehind) drawAction(pen, pose);
  aside(pen, () => {
    pen.translate(0, floor);
    pen.transform(1 / Math.sqrt(stretch), 0, -lean, stretch, 0, 0);
    pen.translate(0, -floor);
    pen.rotate(spin);
    const feet = posture.feet ?? stepping(pose);
    for (const { x, y } of feet) fill(pen, oval(x, floor - 1.5 + y, 3.6, 2.4), INK);
    pen.translate(0, -1.5 - (posture.feet ? 0 : Math.abs(Math.sin(pose.stride)) * 1.6));
    behind?.(pen, box.y, colour);
    shaded(pen, grown(box, -0.8), posture.isCurled ? UNITS : radius, colour);
    const face = { x: Math.cos(gaze) * 4.4, y: box.y + 10 + Math.sin(gaze) * 3.2 };
    before?.(pen, box.y, face);
    drawEyes(pen, pose, face, eyes);
    for (const { x, y } of hands) solid(pen, oval(x, y, 3), colour);
  });
  if (!isHeldBehind) drawAction(pen, pose);
}

function stepping({ stride }: Pose): Point[] {
  return SIDES.map((side) => ({ x: side * 5.5, y: -Math.max(side * Math.sin(stride), 0) * 2.5 }));
}

function drawEyes(pen: Pen, { seconds, entity }: Pose, face: Point, eyes: Eyes): void {
  const isBlinking = eyes === "open" && (seconds + entity.id * 0.7) % 4 > 3.88;
  for (const side of SIDES) {
    const [x, y] = [face.x + side * 4, face.y];
    if (eyes === "shut" || isBlinking) {
      stroke(pen, `M${x - 2} ${y}q2 2 4 0`, INK, 1.4);
    } else if (eyes === "crossed") {
      stroke(pen, `M${x - 2} ${y - 2}l4 4m0 -4l-4 4`, INK, 1.5);
    } else if (eyes === "wide") {
      solid(pen, oval(x, y, 3.4), "#fffaf0");
      fill(pen, oval(x, y + 1, 1.3), INK);
    } else if (eyes !== "none") {
      fill(pen, oval(x, y, 1.9, 3), INK);
      fill(pen, oval(x + 0.5, y - 1.2, 0.7), "#fff");
      if (eyes === "fierce") stroke(pen, `M${x - side * 2} ${y - 3}l${side * 5} -2`, INK, 1.5);
    }
  }
}

export const PLAYER = creature({ radius: 7 });

export const CREATURE = creature({
  radius: 11,
  behind(pen, top, colour) {
    for (const side of SIDES) solid(pen, oval(side * 7, top + 2, 3.6, 4.6), colour);
  },
});

export const PERSON = creature({
  radius: 10,
  before(pen, top) {
    solid(pen, oval(0, top + 2, 13, 3.4), "#e9c46a");
    solid(pen, `M-7 ${top + 2}q0 -8 7 -8t7 8q-7 2 -14 0z`, "#f4d88a");
  },
});

export const DOG = creature({
  colour: "#e2b27c",
  radius: 10,
  before(pen, top, { x, y }) {
    for (const side of SIDES) solid(pen, oval(side * 11, top + 8, 3, 6.5), "#8a5a3b");
    fill(pen, oval(x, y + 5.5, 4.6, 3.2), "#fff4e2");
    fill(pen, oval(x, y + 4.4, 2, 1.4), INK);
  },
});

export const BIRD = creature({
  colour: "#fffaf0",
  radius: 12,
  behind(pen, top) {
    for (const x of [-4, 4, 0]) solid(pen, oval(x, top - 1 + Math.abs(x) / 3, 2.8, 4), "#f0564a");
  },
  before(pen, _top, { x, y }) {
    fill(pen, `M${x - 3.5} ${y + 3}h7l-3.5 5z`, "#f79a2e");
  },
});
