import type { Box, Level, Point } from "../../../src/index.js";
import { noise } from "../colours.js";
import { aside, fill, type Pen, polygon, rounded } from "../pen.js";

const AIR = "#5573a6";
/** From the farthest. `pace` is how fast it goes by, and `gap` how much of the sight it leaves. */
const LAYERS = [
  { colour: "#4c689b", pace: 0.25, gap: 0.16, tooth: 1.3 },
  { colour: "#425c8e", pace: 0.5, gap: 0.42, tooth: 1.9 },
];

/** Distant rock, which goes by more slowly than the level does. */
export function drawBackdrop(pen: Pen, sight: Box, level: Level): void {
  aside(pen, () => {
    pen.clip(rounded(level.bounds));
    fill(pen, rounded(sight), AIR);
    LAYERS.forEach(({ colour, pace, gap, tooth }, layer) => {
      const step = tooth * level.tile.width;
      const shift = sight.x * (1 - pace);
      for (const side of [-1, 1]) {
        const middle = sight.y + sight.height / 2;
        const edge = middle + (side * sight.height) / 2;
        const teeth: Point[] = [{ x: sight.x, y: edge }];
        const first = Math.floor((sight.x - shift) / step);
        for (let at = first; (at - 1) * step + shift < sight.x + sight.width; ++at) {
          const chance = noise(at, side, layer);
          const depth = at % 2 === 0 ? chance * 0.35 : 0.4 + chance * 0.15;
          const y = middle + (side * (gap + depth) * sight.height) / 2;
          teeth.push({ x: at * step + shift, y });
        }
        fill(pen, polygon([...teeth, { x: sight.x + sight.width, y: edge }]), colour);
      }
    });
  });
}
