import type { Entity, Plain, States } from "../../src/index.js";
import { type Entry, firstEntries, isTable, sizeOf } from "../state/tables.js";

const MOST_PROPERTIES = 24;
/** In characters. */
const MOST_PROPERTY = 256;
/** These show by themselves. */
const DRAWN = ["color", "held_by"];

/** With an ellipsis, if it is longer than `most`. */
export function cut(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

/** A game's data, for people to read, in about `most` characters. The rest takes no time. */
export function describe(value: Plain, most: number, isInner = false): string {
  if (value === null) return isInner ? "nil" : "";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return String(Math.round(value * 100) / 100);
  if (value instanceof Uint8Array) return `${value.length} bytes`;
  if (!isTable(value)) return cut(String(value), most);
  const items: string[] = [];
  let left = most;
  for (const [key, item] of firstEntries(value)) {
    if (left <= 0) break;
    const label = Array.isArray(value) ? "" : `${cut(String(key), left)} `;
    const text = label + describe(item, Math.max(left - label.length, 0), true);
    items.push(text);
    left -= text.length + 2;
  }
  if (items.length < sizeOf(value)) items.push("…");
  return isInner ? `(${items.join(", ")})` : items.join(", ");
}

export function shownProperties({ properties }: Pick<Entity, "properties">): [string, string][] {
  const isShown = ([name]: Entry) => !DRAWN.includes(String(name)) && !String(name).startsWith("_");
  return firstEntries(properties)
    .filter(isShown)
    .slice(0, MOST_PROPERTIES)
    .map(([name, value]) => [cut(String(name), MOST_PROPERTY), describe(value, MOST_PROPERTY)]);
}

/** What a script's message says in words, if that is all it is: a string, or a table with `text`. */
export function wordsOf(value: Plain): string | undefined {
  const text = value instanceof Object && "text" in value ? value.text : value;
  return typeof text === "string" ? text : undefined;
}

/** Such as "run · attack, build up". */
export function describeStates({ moveState, actionState, stage }: States): string {
  const action = actionState === "idle" ? "" : ` · ${actionState}`;
  return `${moveState}${action}${stage === "none" ? "" : `, ${stage}`}`.replaceAll("_", " ");
}
