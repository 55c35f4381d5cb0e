import type { Box } from "../../../src/index.js";

/** A box with a height. */
export interface Bulk extends Box {
  elevation: number;
  depth: number;
}

/** Interpolation leaves things that touch a little inside each other. */
const SLACK = 2;

/** Whether `a` is wholly north of `b`, west of it or below it. The eye is to the south-east. */
function isBeyond(a: Bulk, b: Bulk): boolean {
  return (
    a.x + a.width <= b.x + SLACK ||
    a.y + a.height <= b.y + SLACK ||
    (a.depth > 0 && a.elevation + a.depth <= b.elevation + SLACK)
  );
}

export function isBehind(a: Bulk, b: Bulk): boolean {
  return isBeyond(a, b) && !isBeyond(b, a);
}

/**
 * The order to draw in. Going by centres is enough among small things; each of `blocks` may be wide,
 * and so is compared with all that it `meets` in the picture.
 */
export function backToFront<Item extends Bulk>(
  items: readonly Item[],
  blocks: ReadonlySet<Item>,
  meets: (a: Item, b: Item) => boolean,
): Item[] {
  const nearness = (it: Bulk) => it.x + it.width / 2 + it.y + it.height / 2 + it.elevation / 8;
  const rough = [...items].sort((a, b) => nearness(a) - nearness(b));
  const [ordered, seen] = [[] as Item[], new Set<Item>()];
  const visit = (item: Item) => {
    if (seen.has(item)) return;
    seen.add(item);
    for (const other of blocks.has(item) ? rough : blocks) {
      if (isBehind(other, item) && meets(other, item)) visit(other);
    }
    ordered.push(item);
  };
  rough.forEach(visit);
  return ordered;
}
