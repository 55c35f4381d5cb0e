import type { Entity, Plain, States } from "../../src/index.js";

/** A game's data, for people to read. */
export function describe(value: Plain, isInner = false): string {
  if (value === null) return isInner ? "nil" : "";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return String(Math.round(value * 100) / 100);
  if (typeof value !== "object") return String(value);
  if (value instanceof Uint8Array) return `${value.length} bytes`;
  const items = Array.isArray(value)
    ? value.map((item) => describe(item, true))
    : [...(value instanceof Map ? value : Object.entries(value))]
        .map(([key, item]) => `${String(key)} ${describe(item, true)}`)
        .sort();
  return isInner ? `(${items.join(", ")})` : items.join(", ");
}

/** By name, since the wire keeps no order. `color` shows by itself. */
export function shownProperties({ properties }: Entity): [string, string][] {
  return Object.keys(properties)
    .filter((name) => name !== "color")
    .sort()
    .map((name) => [name, describe(properties[name] ?? null)]);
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
