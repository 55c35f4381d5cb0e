import type { TileKind } from "../../../src/index.js";
import { byKeyword, hueOfName, INK } from "../colours.js";
import type { Texture } from "./textures.js";

// A world has no art, only the names that its map gave its tiles. docs/play-page.md lists these.

export type Ground = ReturnType<typeof ground>;
export type Block = ReturnType<typeof block>;
export type Pool = ReturnType<typeof pool>;
export type Material = Ground | Block | Pool | { form: "tree" };

function ground(colour: string, detail: string, texture: Texture) {
  return { form: "ground", colour, detail, texture } as const;
}

/** A wall or a boulder, which stands up from the ground. With a `filling` it is only a rim. */
function block(top: string, side: string, outline = INK, filling?: string) {
  return { form: "block", top, side, outline, filling } as const;
}

/** Something sunk into the ground. */
function pool(colour: string, detail: string, bank: string) {
  return { form: "pool", colour, detail, bank } as const;
}

export const PLAIN_GROUND = ground("#ebe6da", "#dcd5c4", "slabs");
export const WALL = block("#8793b2", "#566184");
export const HEDGE = block("#4ba35f", "#2f7a4c", "#1f5139");
const TREE: Material = { form: "tree" };

export const BUSH_WORDS = "bush bushes shrub thicket";

const GROUNDS: [string, Ground][] = [
  [BUSH_WORDS, ground("#7dbb69", "#6aab5b", "tufts")],
  ["grass lawn meadow garden", ground("#93cc77", "#7cb965", "tufts")],
  ["path road street sand dirt", ground("#ecd9a8", "#d6bf88", "pebbles")],
  ["mud swamp bog", ground("#a98462", "#8d6b4d", "ripples")],
  ["floor wood bridge deck", ground("#dfb183", "#c99868", "planks")],
  ["stone cellar cave plaza", ground("#b9bccb", "#a5a9bb", "slabs")],
  ["water river pond", ground("#9ad8ee", "#d3f1fb", "ripples")],
  ["ice snow", ground("#e9f5fb", "#c9e3f0", "pebbles")],
  ["lava fire", ground("#f58a4b", "#ffd166", "ripples")],
];

const SOLIDS: [string, Material][] = [
  ["wall solid collision", WALL],
  ["tree bush forest", TREE],
  ["hedge", HEDGE],
  ["water river pond sea lake", pool("#5bb8e8", "#b5e4f8", "#3d85b5")],
  ["lava", pool("#f2703c", "#ffd166", "#8c3a2a")],
  ["pit hole void", pool("#262b3d", "#262b3d", "#4a4f66")],
  ["fountain well", block("#dfe2ec", "#959db8", INK, "#5bb8e8")],
  ["ice snow", block("#d5eefb", "#8fc3e4", "#35608a")],
  ["dirt earth grass mud", block("#b98a5e", "#86593a", "#3d2c24")],
  ["rock stone boulder", block("#aaa9b3", "#76758a")],
  ["door gate fence crate table wood", block("#cf9558", "#946036", "#4d3020")],
];

const byName = new Map<string, Material>();

/** Equal materials are the same object. Undefined for open ground that says nothing of itself. */
export function materialOf(kind: TileKind): Material | undefined {
  const key = `${Number(kind.solid)}${kind.name}`;
  const material = byName.get(key) ?? (kind.solid ? solidNamed(kind.name) : groundNamed(kind));
  if (!material) return undefined;
  byName.set(key, material);
  return material === TREE && kind.shape > 0 ? HEDGE : material;
}

function solidNamed(name: string): Material {
  if (name === "") return WALL;
  const hue = hueOfName(name);
  return byKeyword(SOLIDS, name) ?? block(`hsl(${hue} 24% 62%)`, `hsl(${hue} 22% 42%)`);
}

/** Whether it has a mark of its own, which says more than a colour would. */
export function isTrigger({ behaviour, noEntry, noExit }: TileKind): boolean {
  return behaviour.case !== undefined || noEntry !== 0 || noExit !== 0;
}

function groundNamed(kind: TileKind): Ground | undefined {
  const { name } = kind;
  const known = byKeyword(GROUNDS, name);
  if (known || name === "" || isTrigger(kind)) return known;
  const hue = hueOfName(name);
  return ground(`hsl(${hue} 42% 80%)`, `hsl(${hue} 34% 70%)`, "slabs");
}
