import type { Area, Box, Level } from "../../../src/index.js";
import { colourIn, hueOfName, shade } from "../colours.js";
import { centreOf } from "../geometry.js";
import { cellBeside } from "../tiles/grid.js";
import type { Patch } from "../tiles/patch.js";
import { aside, fill, joined, type Pen, stroke } from "../pen.js";
import { isBushName } from "./bushes.js";

/** The step to each neighbour, and the dashes of a border with it. */
const SIDES = [
  [0, -1, "M5 2h6M21 2h6"],
  [0, 1, "M5 30h6M21 30h6"],
  [-1, 0, "M2 5v6M2 21v6"],
  [1, 0, "M30 5v6M30 21v6"],
] as const;

/** By the index of the area. */
type Places = Map<number, Box>;

/** An area may be of any shape, so its name goes in the rectangle that starts at its first cell. */
export function placeNames(level: Level, areas: readonly Area[]): Places {
  const places: Places = new Map();
  if (areas.length <= 1) return places;
  level.forEachCell(level.cells, (cell) => {
    const index = level.areaAt(cell);
    if (index === 0 || places.has(index)) return;
    const box = level.boxOf(cell);
    places.set(index, box);
    for (let { column } = cell; level.areaAt({ ...cell, column: ++column }) === index;)
      box.width += level.tile.width;
    for (let { row } = cell; level.areaAt({ ...cell, row: ++row }) === index;)
      box.height += level.tile.height;
  });
  return places;
}

/** A faint wash, a dashed border and a name for each area that is not a bush. */
export function paintAreas(pen: Pen, patch: Patch, areas: readonly Area[], places: Places): void {
  const { level, unit } = patch;
  const indexes = new Set(patch.tiles.map((tile) => level.areaAt(tile)));
  for (const index of [...indexes].filter((it) => it > 0).sort((a, b) => a - b)) {
    const { name = "", properties } = areas[index] ?? {};
    if (isBushName(name)) continue;
    const tiles = patch.tiles.filter((tile) => level.areaAt(tile) === index);
    const [hue, colour] = [hueOfName(name), colourIn(properties?.color)];
    aside(pen, () => {
      pen.globalAlpha = colour ? 0.3 : 0.08;
      fill(pen, patch.cellPath(tiles, 0), colour ?? `hsl(${hue} 80% 60%)`);
    });
    // A dash pattern would start afresh in every patch, so each cell has its own dashes.
    const border = patch.pattern(tiles, (tile) => {
      const edges = SIDES.filter(([x, y]) => level.areaAt(cellBeside(tile, x, y)) !== index);
      return joined(edges.map(([, , dashes]) => dashes));
    });
    stroke(pen, border, colour ?? `hsl(${hue} 45% 40% / 0.45)`, 1.5 * unit);
  }
  pen.font = `700 ${13 * unit}px system-ui, sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  for (const [index, { name, properties }] of areas.entries()) {
    const box = places.get(index);
    if (!box || isBushName(name)) continue;
    const { x, y } = centreOf(box);
    pen.fillStyle = colourIn(properties.color)
      ? shade(0.5)
      : `hsl(${hueOfName(name)} 45% 30% / 0.6)`;
    pen.fillText(name.toUpperCase(), x, y, box.width);
  }
}
