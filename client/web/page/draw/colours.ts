import type { Plain } from "../../src/index.js";

export const INK = "#232a3b";
export const SHADOW = "rgb(25 30 60 / 0.24)";
/** What darkens the terrain of a world with heights. */
export const shade = (alpha: number) => `rgb(24 26 66 / ${alpha})`;
/** In the debug view. */
export const COLLISION = {
  grid: "rgb(255 255 255 / 0.12)",
  solid: "rgb(255 90 70 / 0.35)",
  wall: "#ff5a46",
  floor: "#7dff9b",
};

/** A number from 0 up to 1 that looks random, and is always the same for these whole numbers. */
export function noise(x: number, y: number, salt = 0): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ Math.imul(salt + 1, 0x61c88647);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export function hueOfName(name: string): number {
  let sum = 0;
  for (const letter of name) sum = (Math.imul(sum, 31) + letter.charCodeAt(0)) | 0;
  return Math.floor(noise(sum, 0) * 360);
}

const PLAYER_COLOURS = [
  "#ffc94d",
  "#ff7f8e",
  "#62b8ff",
  "#c49bff",
  "#ff9f57",
  "#4fe0d2",
  "#ff9be0",
  "#f4f1e8",
  "#8f9dff",
  "#d9f066",
  "#d8a47f",
];

/** Ids that are close together get different colours. */
export function colourOfPlayer(id: number): string {
  return PLAYER_COLOURS[id % PLAYER_COLOURS.length] ?? INK;
}

/** A script's `color`. Only a name or a hex colour will do, since it also goes into styles. */
export function colourIn(value: Plain | undefined): string | undefined {
  const isPlain = typeof value === "string" && /^#?\w{1,24}$/.test(value);
  return isPlain && CSS.supports("color", value) ? value : undefined;
}

/** The first entry whose pattern matches a whole word of `name`, perhaps in the plural. */
export function byKeyword<Value>(table: [string, Value][], name: string): Value | undefined {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z]+/);
  const isNamed = (keyword: string) => words.includes(keyword) || words.includes(`${keyword}s`);
  return table.find(([keywords]) => keywords.split(" ").some(isNamed))?.[1];
}
