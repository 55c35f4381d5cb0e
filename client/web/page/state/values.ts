import type { Key } from "../../src/index.js";
import { cut, describe } from "../ui/describe.js";
import { make } from "../ui/dom.js";
import { secondsLeft } from "./conventions.js";
import type { Entry } from "./tables.js";

// How one key and one value look, in a chip or in a panel.

const MOST_LABEL = 32;
const MOST_VALUE = 80;

/** Teams are so often named thus that these words are written in their colours. */
const INKS = new Map([
  ["red", "#ff8080"],
  ["blue", "#7cc0ff"],
  ["green", "#5fdc9a"],
  ["yellow", "#ffe14d"],
]);

export function inked(text: string): HTMLElement {
  const word = make("bdi", "", text);
  const ink = INKS.get(text.toLowerCase());
  if (ink) word.style.color = ink;
  return word;
}

/** Such as "high score". An underscore stays unless it is between two words. */
function labelOf(key: Key): string {
  return cut(String(key), MOST_LABEL).replace(/(?<=[^_])_(?=[^_])/g, " ");
}

export function labelFor(entry: Entry): HTMLElement {
  const key = String(entry[0]);
  return inked(labelOf(secondsLeft(entry, 0) === undefined ? key : key.replace(/_ends$/, "")));
}

export function valueFor(entry: Entry, roomTime: number): HTMLElement {
  const left = secondsLeft(entry, roomTime);
  return left === undefined ? inked(describe(entry[1], MOST_VALUE)) : make("time", "", clock(left));
}

/** Such as "4:07". It reaches 0:00 only when the time is up. */
function clock(seconds: number): string {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
