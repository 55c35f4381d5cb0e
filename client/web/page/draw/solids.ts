import { noise, SHADOW } from "./colours.js";
import { TEXTURES } from "./ground.js";
import type { Block, Material, Pool } from "./materials.js";
import { type Patch, PATTERN_TILE, type Tile } from "./patch.js";
import { aside, fill, oval, type Pen, rounded, stroke } from "./pen.js";

// Depth is drawn inside a solid's own footprint, so what looks blocked is what is blocked.
const FACE_HEIGHT = 11;
const BANK_HEIGHT = 5;

const LEAVES = [
  { shade: "#2f7d4f", body: "#45a05e", light: "#6cbf6e" },
  { shade: "#2a7350", body: "#3b945f", light: "#5db570" },
  { shade: "#3a8449", body: "#55a85a", light: "#80c76d" },
] as const;

export function paintSolids(pen: Pen, patch: Patch): void {
  const tilesOf = (material: Material) => patch.tiles.filter((it) => it.material === material);
  for (const pool of patch.materials("pool")) paintPool(pen, patch, pool, tilesOf(pool));

  const blocks = patch.materials("block").map((block) => {
    const tiles = tilesOf(block);
    return { block, tiles, path: patch.solidPath(tiles, 3 * patch.unit) };
  });
  const trees = patch.materials("tree").flatMap(tilesOf);
  const shadows = patch.pattern(trees, (path) => path.roundRect(0, 0, 32, 32, 13));
  for (const { path } of blocks) shadows.addPath(path);
  aside(pen, () => {
    pen.translate(3 * patch.unit, 5 * patch.unit);
    fill(pen, shadows, SHADOW);
  });

  for (const { block, tiles, path } of blocks) paintBlock(pen, patch, block, tiles, path);
  fill(pen, patch.cellPath(trees, 16 * patch.unit), "#27654a");
  for (const tree of trees) paintTree(pen, patch, tree);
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
  const courses = new Path2D("M0 26.5h32M8 21v5.5M24 21v5.5M0 26.5V32M16 26.5V32");
  const edge = "rgb(255 255 255 / 0.3)";
  fill(pen, path, block.side);
  aside(pen, () => {
    pen.clip(path);
    const whole = tiles.filter(({ kind }) => kind.shape === 0);
    stroke(
      pen,
      patch.pattern(whole, (it) => it.addPath(courses)),
      "rgb(0 0 20 / 0.2)",
      unit,
    );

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

function paintTree(pen: Pen, { level }: Patch, { column, row }: Tile): void {
  const leaves = LEAVES[Math.floor(noise(column, row) * LEAVES.length)] ?? LEAVES[0];
  const crown = (x: number, y: number, radius: number) => {
    const path = oval(x, y, radius);
    for (let lobe = 0; lobe < 7; ++lobe) {
      const angle = (lobe / 7 + noise(column, row, 1)) * 2 * Math.PI;
      path.addPath(
        oval(x + Math.cos(angle) * radius, y + Math.sin(angle) * radius * 0.9, radius * 0.68),
      );
    }
    return path;
  };
  aside(pen, () => {
    const { width, height } = level.tile;
    pen.transform(width / PATTERN_TILE, 0, 0, height / PATTERN_TILE, column * width, row * height);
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
