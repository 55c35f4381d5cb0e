import { Heading, type TileKind } from "../../../src/index.js";
import { byKeyword, INK } from "../colours.js";
import { fill, outlined, pathOf, type Pen, stroke } from "../pen.js";
import { type Patch, PATTERN_TILE } from "../tiles/patch.js";

const WOOD = { light: "#dba15f", dark: "#946036", outline: "#33231c" };

/** What is open and named so is drawn as a row of points. */
const SHARP: [string, string][] = [
  ["spike thorn", "#dfe2ec"],
  ["lava fire", "#f58a4b"],
];
const POINTS = "M0 33l5.3 -19l5.4 19l5.3 -19l5.3 19l5.4 -19l5.3 19z";

/** How far below the tile's top edge its one-way floor is, if it has one. */
export function oneWayTopOf({ oneWayTop, noEntry, solid }: TileKind): number | undefined {
  return oneWayTop ?? (!solid && noEntry === 1 << Heading.SOUTH ? 0 : undefined);
}

/** Whatever has a sharp name. */
export function paintHazards(pen: Pen, patch: Patch): void {
  for (const [, colour] of SHARP) {
    const tiles = patch.tiles.filter(
      ({ kind }) => !kind.solid && byKeyword(SHARP, kind.name) === colour,
    );
    const points = patch.pattern(tiles, () => POINTS);
    outlined(pen, points, colour, INK, 1.4 * patch.unit);
  }
}

/** Ladders, and the planks of one-way floors. */
export function paintFittings(pen: Pen, patch: Patch): void {
  const { level, unit, tiles } = patch;
  const ladders = tiles.filter(({ kind }) => kind.ladder);
  const timber = (shape: string, colour: string) => {
    const path = patch.pattern(ladders, () => shape);
    stroke(pen, path, WOOD.outline, 5.6 * unit);
    stroke(pen, path, colour, 3 * unit);
  };
  timber("M7 2h18M7 18h18", WOOD.light);
  timber("M6 0v32M26 0v32", WOOD.dark);

  const slopes = tiles.flatMap((tile) => level.slopeBoxes(tile));
  const beams = pathOf(slopes.map((box) => ({ ...box, height: 8 * unit })));
  stroke(pen, beams, WOOD.outline, 2.8 * unit);
  fill(pen, beams, WOOD.light);

  const floors = tiles.filter(({ kind }) => !kind.oneWayShape && oneWayTopOf(kind) !== undefined);
  const shaped = (outline: string) =>
    patch.pattern(floors, ({ kind }) => {
      const [path, top] = [new Path2D(), oneWayTopOf(kind) ?? 0];
      path.addPath(new Path2D(outline), { f: (top * PATTERN_TILE) / level.tile.height });
      return path;
    });
  outlined(pen, shaped("M11 8h10l-5 7z"), WOOD.dark, WOOD.outline, 1.4 * unit);
  outlined(pen, shaped("M0 0.7h32v7.3h-32z"), WOOD.light, WOOD.outline, 1.4 * unit);
  stroke(pen, shaped("M4 3h24"), "rgb(255 255 255 / 0.35)", 1.2 * unit);
}
