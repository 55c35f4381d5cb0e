import { LineEffect, type Sector } from "../../../src/index.js";
import { hueOfName } from "../colours.js";
import { Projection } from "../projection.js";

/** From a little higher than an isometric world is seen from, so that walls hide less. */
export const SECTOR_VIEW = new Projection({ x: 0.85, y: 0.5 }, { x: -0.85, y: 0.5 }, 0.8);

export const PALETTE = {
  wall: "#9aa4c2",
  wallTop: "#59648a",
  outside: "#454f70",
  door: "#e08a45",
  doorTop: "#a85a2a",
  lift: "#5cc8bd",
  /** Of switches, and of lines that work when they are crossed. */
  marks: {
    [LineEffect.NONE]: undefined,
    [LineEffect.DOOR]: "#ffa94d",
    [LineEffect.LIFT]: "#4fe0d2",
    [LineEffect.FLOOR]: "#ffe14d",
    [LineEffect.TELEPORT]: "#b07cff",
    [LineEffect.EXIT]: "#6bf178",
  },
};

/** Hue and saturation, by a part of the texture's name. */
const FLOORS: [RegExp, number, number][] = [
  [/WATER/, 203, 70],
  [/GRASS/, 102, 45],
  [/NUKAGE|SLIME(0|$)/, 80, 52],
  [/GRAVEL|SAND/, 42, 48],
  [/LAVA|BLOOD/, 14, 75],
  [/WOOD/, 30, 52],
  [/STONE|METAL/, 225, 16],
  [/CARPET/, 352, 55],
  [/TELEPORT|GATE/, 265, 70],
];

/** Its texture's name gives the tint, and its light and its height how pale it is. */
export function floorColour({ floor, light, floorTexture }: Sector): string {
  const known = FLOORS.find(([pattern]) => pattern.test(floorTexture.toUpperCase()));
  const [, hue, saturation] = known ?? [undefined, 20 + (hueOfName(floorTexture) % 36), 30];
  const lightness = 44 + (Math.min(light, 255) / 255) * 28 + 9 * Math.tanh(floor / 96);
  return `hsl(${hue} ${saturation}% ${known ? lightness - 6 : lightness}%)`;
}
