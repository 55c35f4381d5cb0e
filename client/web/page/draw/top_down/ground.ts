import type { Cell, Level } from "../../../src/index.js";
import { noise } from "../colours.js";
import { cellsAround } from "../tiles/grid.js";
import { type Ground, isTrigger, materialOf, PLAIN_GROUND } from "../tiles/materials.js";
import { type Patch, type Tile, WHOLE_TILE } from "../tiles/patch.js";
import { TEXTURES } from "../tiles/textures.js";
import { aside, fill, pathOf, type Pen, rounded, stroke } from "../pen.js";

const MOST_SAMPLES = 10_000;

function commonest<Item>(items: Item[]): Item | undefined {
  const counts = new Map<Item, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

function groundAt(level: Level, cell: Cell): Ground[] {
  const kind = level.kindAt(cell);
  if (!kind || kind.solid) return [];
  const material = materialOf(kind);
  if (material?.form === "ground") return [material];
  return isTrigger(kind) ? [] : [PLAIN_GROUND];
}

/** What most of a level is made of. Other grounds are laid over it. */
export function baseGround(level: Level): Ground {
  const { x, y, width, height } = level.cells;
  const samples = Array.from({ length: Math.min(width * height, MOST_SAMPLES) }, (_, index) => ({
    column: x + Math.floor(noise(index, 0) * width),
    row: y + Math.floor(noise(index, 1) * height),
  }));
  return commonest(samples.flatMap((cell) => groundAt(level, cell))) ?? PLAIN_GROUND;
}

/** A map does not say what lies under a wall or a trigger, so their neighbours do. */
function groundsUnder(level: Level, tile: Tile): Ground[] {
  const own = groundAt(level, tile);
  if (own.length > 0) return own;
  const near = cellsAround(tile).flatMap((cell) => groundAt(level, cell));
  // Every ground runs on under a wall, so that none ends in a rounded corner against it.
  if (tile.material?.form === "block" && tile.kind.shape === 0) return near;
  const likeliest = commonest(near);
  return likeliest ? [likeliest] : [];
}

/** Where two grounds meet, the base would otherwise show between their rounded corners. */
function extendUnderLater(regions: Tile[][]): void {
  const key = (column: number, row: number) => `${column} ${row}`;
  regions.forEach((tiles, at) => {
    const open = tiles.filter(({ kind }) => !kind.solid);
    const own = new Set(open.map(({ column, row }) => key(column, row)));
    const touches = ({ column, row }: Tile) =>
      [-1, 1].some((step) => own.has(key(column + step, row)) || own.has(key(column, row + step)));
    const later = regions.slice(at + 1).flat();
    tiles.push(...later.filter(touches));
  });
}

export function paintGround(pen: Pen, patch: Patch, base: Ground): void {
  const { level, unit } = patch;
  const regions = new Map<Ground, Tile[]>(patch.materials("ground").map((it) => [it, []]));
  regions.set(PLAIN_GROUND, []);
  for (const tile of patch.tiles) {
    for (const ground of new Set(groundsUnder(level, tile))) regions.get(ground)?.push(tile);
  }
  regions.delete(base);
  extendUnderLater([...regions.values()]);

  const lay = (ground: Ground, tiles: Tile[], region: Path2D) => {
    fill(pen, region, ground.colour);
    aside(pen, () => {
      pen.clip(region);
      stroke(pen, patch.pattern(tiles, TEXTURES[ground.texture]), ground.detail, 1.2 * unit);
    });
  };
  lay(base, patch.tiles, rounded(level.bounds));
  for (const [ground, tiles] of regions) {
    const region = patch.cellPath(tiles, 11 * unit);
    stroke(pen, region, "rgb(40 60 40 / 0.1)", 5 * unit);
    lay(ground, tiles, region);
    stroke(pen, region, ground.detail, 1.2 * unit);
  }
  const checks = patch.tiles.filter(({ column, row }) => (column + row) % 2 === 0);
  const board = patch.pattern(checks, () => pathOf([WHOLE_TILE]));
  fill(pen, board, "rgb(255 255 255 / 0.045)");
}
