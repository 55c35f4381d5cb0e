import { FIXED_ONE } from "../../../src/geometry.js";
import { type Cell, Heading, type TileKind } from "../../../src/index.js";
import { isTrigger } from "./materials.js";
import { PATTERN_TILE } from "./patch.js";
import type { Drawing } from "../painter.js";
import { aside, fill, outlined, oval, type Pen, rounded, stroke } from "../pen.js";

// Each is drawn on a tile of 32 pixels centred on 0, 0, and for a heading of east.

const ANGLES = {
  [Heading.NORTH]: -Math.PI / 2,
  [Heading.SOUTH]: Math.PI / 2,
  [Heading.EAST]: 0,
  [Heading.WEST]: Math.PI,
};
const HEADINGS = [Heading.NORTH, Heading.SOUTH, Heading.EAST, Heading.WEST];

const chevron = (x: number, size: number) =>
  `M${x - size / 2} ${-size}l${size} ${size}l${-size} ${size}`;

/** A tile that does something moves, so it is drawn afresh in every frame. */
export function drawTrigger(drawing: Drawing, cell: Cell, kind: TileKind): void {
  if (!isTrigger(kind)) return;
  const { pen, world, frame, seconds } = drawing;
  const { width, height } = frame.level.tile;
  aside(pen, () => {
    pen.translate((cell.column + 0.5) * width, (cell.row + 0.5) * height);
    pen.scale(width / PATTERN_TILE, height / PATTERN_TILE);
    const travel = (seconds * world.tickRate * PATTERN_TILE) / width;
    aside(pen, () => drawBehaviour(pen, kind, seconds, travel));
    for (const heading of HEADINGS) {
      if (kind.noEntry & (1 << heading)) aside(pen, () => drawBar(pen, heading, -15));
      if (kind.noExit & (1 << heading)) aside(pen, () => drawBar(pen, heading, 15));
    }
  });
}

/** `travel` is how far a belt that goes one pixel a tick has gone. */
function drawBehaviour(pen: Pen, { behaviour }: TileKind, seconds: number, travel: number): void {
  if (behaviour.case === "redirect") {
    pen.rotate(ANGLES[behaviour.value.heading]);
    outlined(pen, rounded({ x: -14, y: -14, width: 28, height: 28 }, 7), "#ff9447", "#b85a22", 1.6);
    for (const step of [0, 1]) {
      const glow = 0.75 + 0.25 * Math.sin(seconds * 7 - step * 1.6);
      stroke(pen, chevron(step * 9 - 4.5, 7), `rgb(255 255 255 / ${glow})`, 3.4);
    }
  } else if (behaviour.case === "conveyor") {
    pen.rotate(ANGLES[behaviour.value.heading]);
    const belt = rounded({ x: -16.2, y: -14, width: 32.4, height: 28 });
    fill(pen, belt, "#4a536b");
    pen.clip(belt);
    const shift = ((travel * Number(behaviour.value.speed)) / FIXED_ONE) % 16;
    for (let x = shift - 32; x < 24; x += 16) stroke(pen, chevron(x, 6), "#ffd166", 2.4);
    stroke(pen, "M-17 -14h34M-17 14h34", "#2c3347", 5);
  } else if (behaviour.case === "teleport") {
    fill(pen, oval(0, 0, 15 + Math.sin(seconds * 3)), "rgb(170 120 255 / 0.4)");
    outlined(pen, oval(0, 0, 12), "#4b2c9c", "#b692ff", 2);
    pen.rotate(seconds * 2.2);
    for (let arm = 0; arm < 3; ++arm) {
      pen.rotate((2 * Math.PI) / 3);
      stroke(pen, "M0 0Q7 -2 6 6", "#e6d8ff", 2);
    }
  }
}

/** A bar on an edge that refuses a crossing, with arrows for the way that is allowed. */
function drawBar(pen: Pen, heading: Heading, edge: number): void {
  pen.rotate(ANGLES[heading]);
  const inner = edge - Math.sign(edge) * 6;
  const arrows = [-8, 8].map((y) => `M${inner + 2} ${y - 3}l-3 3l3 3`).join("");
  const path = `M${edge} -15v30${arrows}`;
  stroke(pen, path, "#3d4660", 4);
  stroke(pen, path, "#fff", 1.8);
}
