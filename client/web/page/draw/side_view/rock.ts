import { FIXED_ONE } from "../../../src/geometry.js";
import type { Cell } from "../../../src/index.js";
import { noise } from "../colours.js";
import { aside, fill, oval, type Pen, stroke } from "../pen.js";
import { HEDGE, type Material, WALL } from "../tiles/materials.js";
import type { Patch, Tile } from "../tiles/patch.js";
import { TEXTURES } from "../tiles/textures.js";

const CRUST_HEIGHT = 7;
const MOSS = { top: "#7fcf6e", under: "#3f8f55" };
const ICE = { top: "#eaf8ff", under: "#8fc3e4" };

function colourOf(material: Material | undefined): string {
  if (material?.form === "pool") return material.colour;
  if (material?.form === "tree") return HEDGE.side;
  return material?.form === "block" ? material.side : WALL.side;
}

function stones({ column, row }: Cell): Path2D {
  const path = new Path2D();
  for (let salt = 0; salt < noise(column, row) * 2.6 - 0.4; ++salt) {
    const along = (axis: number) => noise(column, row, 1 + salt * 3 + axis);
    const size = along(2);
    path.addPath(oval(6 + 20 * along(0), 5 + 22 * along(1), 2 + 3.5 * size, 1.5 + 2 * size));
  }
  return path;
}

/** All that is solid, as one mass: pale near the air, and with a crust wherever one can stand. */
export function paintRock(pen: Pen, patch: Patch): void {
  const { unit } = patch;
  const solids = patch.tiles.filter(({ kind }) => kind.solid);
  if (solids.length === 0) return;
  const mass = patch.solidPath(solids, 4 * unit);
  aside(pen, () => {
    pen.clip(mass);
    for (const material of new Set(solids.map((tile) => tile.material))) {
      const tiles = solids.filter((tile) => tile.material === material);
      fill(pen, patch.cellPath(tiles, 0), colourOf(material));
    }
    fill(pen, mass, "rgb(26 16 38 / 0.68)");
    for (const width of [46, 22]) stroke(pen, mass, "rgb(235 205 225 / 0.12)", width * unit);
    const built = solids.filter(({ material }) => material === WALL);
    const natural = solids.filter(({ material }) => material !== WALL);
    fill(pen, patch.pattern(natural, stones), "rgb(255 255 255 / 0.07)");
    stroke(pen, patch.pattern(built, TEXTURES.planks), "rgb(255 255 255 / 0.14)", 1.2 * unit);
    const isSlippery = ({ kind }: Tile) => (kind.grip ?? FIXED_ONE) < FIXED_ONE;
    const gripping = solids.filter((tile) => !isSlippery(tile));
    paintCrust(pen, patch, mass, gripping, MOSS);
    paintCrust(pen, patch, mass, solids.filter(isSlippery), ICE);
  });
  stroke(pen, mass, "#171b2b", 1.8 * unit);
}

/** The crust is what of the mass is uncovered when the mass is lowered. */
function paintCrust(pen: Pen, patch: Patch, mass: Path2D, tiles: Tile[], crust: typeof MOSS): void {
  if (tiles.length === 0) return;
  const uncovered = (height: number) => {
    const path = new Path2D(mass);
    path.addPath(mass, { f: height * patch.unit });
    return path;
  };
  aside(pen, () => {
    pen.clip(patch.cellPath(tiles, 0));
    fill(pen, uncovered(CRUST_HEIGHT + 3), crust.under, "evenodd");
    fill(pen, uncovered(CRUST_HEIGHT), crust.top, "evenodd");
  });
}
