import { SHADOW } from "../colours.js";
import { TEXTURES } from "../tiles/textures.js";
import type { Block, Material, Pool } from "../tiles/materials.js";
import { type Patch, type Tile, WHOLE_TILE } from "../tiles/patch.js";
import { paintTree } from "../tiles/tree.js";
import { aside, fill, type Pen, rounded, stroke } from "../pen.js";

// Depth is drawn inside a solid's own footprint, so what looks blocked is what is blocked.
const FACE_HEIGHT = 11;
const BANK_HEIGHT = 5;
const COURSES = "M0 26.5h32M8 21v5.5M24 21v5.5M0 26.5V32M16 26.5V32";

export function paintSolids(pen: Pen, patch: Patch): void {
  const tilesOf = (material: Material) => patch.tiles.filter((it) => it.material === material);
  for (const pool of patch.materials("pool")) paintPool(pen, patch, pool, tilesOf(pool));

  const blocks = patch.materials("block").map((block) => {
    const tiles = tilesOf(block);
    return { block, tiles, path: patch.solidPath(tiles, 3 * patch.unit) };
  });
  const trees = patch.materials("tree").flatMap(tilesOf);
  const shadows = patch.pattern(trees, () => rounded(WHOLE_TILE, 13));
  for (const { path } of blocks) shadows.addPath(path);
  aside(pen, () => {
    pen.translate(3 * patch.unit, 5 * patch.unit);
    fill(pen, shadows, SHADOW);
  });

  for (const { block, tiles, path } of blocks) paintBlock(pen, patch, block, tiles, path);
  fill(pen, patch.cellPath(trees, 16 * patch.unit), "#27654a");
  for (const tree of trees) paintTree(pen, tree, patch.level.boxOf(tree));
}

function paintPool(pen: Pen, patch: Patch, pool: Pool, tiles: Tile[]): void {
  const { unit } = patch;
  const path = patch.solidPath(tiles, 12 * unit);
  stroke(pen, path, "rgb(255 244 205 / 0.75)", 6 * unit);
  fill(pen, path, pool.bank);
  aside(pen, () => {
    pen.clip(path);
    pen.translate(0, BANK_HEIGHT * unit);
    fill(pen, path, pool.colour);
    stroke(pen, patch.pattern(tiles, TEXTURES.ripples), pool.detail, 1.4 * unit);
  });
  stroke(pen, path, pool.bank, 1.5 * unit);
}

function paintBlock(pen: Pen, patch: Patch, block: Block, tiles: Tile[], path: Path2D): void {
  const { unit } = patch;
  const edge = "rgb(255 255 255 / 0.3)";
  fill(pen, path, block.side);
  aside(pen, () => {
    pen.clip(path);
    const whole = tiles.filter(({ kind }) => kind.shape === 0);
    const courses = patch.pattern(whole, () => COURSES);
    stroke(pen, courses, "rgb(0 0 20 / 0.2)", unit);

    // The top is what stays inside the footprint when the footprint is lifted.
    const lifted = new Path2D();
    lifted.addPath(path, { f: -FACE_HEIGHT * unit });
    pen.clip(lifted);
    fill(pen, path, block.filling ?? block.top);
    if (block.filling) {
      stroke(pen, patch.pattern(tiles, TEXTURES.ripples), "#fff9", 1.4 * unit);
      for (const rim of [path, lifted]) stroke(pen, rim, block.side, 14 * unit);
      for (const rim of [path, lifted]) stroke(pen, rim, block.top, 12 * unit);
    }
    stroke(pen, lifted, edge, 2.5 * unit);
    stroke(pen, path, edge, 4 * unit);
  });
  stroke(pen, path, block.outline, 1.6 * unit);
}
