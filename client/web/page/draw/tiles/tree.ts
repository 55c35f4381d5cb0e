import type { Box, Cell } from "../../../src/index.js";
import { noise } from "../colours.js";
import { aside, fill, oval, type Pen, rounded, stroke } from "../pen.js";
import { PATTERN_TILE } from "./patch.js";

const LEAVES = [
  { shade: "#2f7d4f", body: "#45a05e", light: "#6cbf6e" },
  { shade: "#2a7350", body: "#3b945f", light: "#5db570" },
  { shade: "#3a8449", body: "#55a85a", light: "#80c76d" },
] as const;

/** A cell's tree, filling `box`. */
export function paintTree(pen: Pen, { column, row }: Cell, box: Box): void {
  const leaves = LEAVES[Math.floor(noise(column, row) * LEAVES.length)] ?? LEAVES[0];
  const crown = (x: number, y: number, radius: number) => {
    const path = oval(x, y, radius);
    for (let lobe = 0; lobe < 7; ++lobe) {
      const angle = (lobe / 7 + noise(column, row, 1)) * 2 * Math.PI;
      const [across, down] = [Math.cos(angle) * radius, Math.sin(angle) * radius * 0.9];
      path.addPath(oval(x + across, y + down, radius * 0.68));
    }
    return path;
  };
  aside(pen, () => {
    pen.transform(box.width / PATTERN_TILE, 0, 0, box.height / PATTERN_TILE, box.x, box.y);
    const trunk = rounded({ x: 12, y: 22, width: 8, height: 10 }, 2);
    stroke(pen, trunk, "#3d2c24", 2.4);
    fill(pen, trunk, "#86593a");
    const whole = crown(16, 13, 9.6);
    stroke(pen, whole, "#1f5139", 2.6);
    fill(pen, whole, leaves.shade);
    fill(pen, crown(15.3, 10.8, 8.2), leaves.body);
    fill(pen, crown(12.5, 7, 3.6), leaves.light);
  });
}
