import type { Box } from "../../src/index.js";

/** Raises each box as far as it must go to be clear of those before it. */
export function stackUp<Item extends Box>(boxes: readonly Item[]): Item[] {
  const placed: Item[] = [];
  for (const box of boxes) {
    let { y } = box;
    const beside = placed.filter(({ x, width }) => x < box.x + box.width && box.x < x + width);
    for (const other of beside.sort((a, b) => b.y - a.y)) {
      if (other.y < y + box.height && y < other.y + other.height) y = other.y - box.height;
    }
    placed.push({ ...box, y });
  }
  return placed;
}
