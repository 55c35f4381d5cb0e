import type { Client, Plain, Point } from "../../src/index.js";
import { type Entry, fieldOf, firstEntries, isTable, sizeOf, type Table } from "./tables.js";

// The keys of `client.state` that work the page. docs/play-page.md has the same table.

/** One for each digit. */
const MOST_ACTIONS = 9;

/** A button that sends a custom message. */
export interface Offer {
  label: string;
  send: string;
  value: Plain;
}

export function textIn(value: Plain): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function numberIn(value: Plain): number | undefined {
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

export function pointIn(value: Plain): Point | undefined {
  const [x, y] = [numberIn(fieldOf(value, "x")), numberIn(fieldOf(value, "y"))];
  return x === undefined || y === undefined ? undefined : { x, y };
}

/** Lua's `{}` comes as a table, though it is meant for an empty list. */
function offersIn(value: Plain): Offer[] | undefined {
  if (!Array.isArray(value)) return isTable(value) && sizeOf(value) === 0 ? [] : undefined;
  const offers = value.slice(0, MOST_ACTIONS).map((item) => {
    const send = textIn(fieldOf(item, "send")) ?? "";
    return { label: textIn(fieldOf(item, "label")) ?? send, send, value: fieldOf(item, "value") };
  });
  return offers.every(({ send }) => send !== "") ? offers : undefined;
}

function labelsIn(value: Plain): Table | undefined {
  if (!isTable(value)) return undefined;
  const isLabel = ([name, label]: Entry) => typeof name === "string" && typeof label === "string";
  return firstEntries(value).every(isLabel) ? value : undefined;
}

/** Each gives nothing for a value of another form, which is then shown as any other data is. */
const READERS = { banner: textIn, actions: offersIn, buttons: labelsIn, team_chat: textIn };

type Conventions = { [Name in keyof typeof READERS]: ReturnType<(typeof READERS)[Name]> };
const readers: { [Name in keyof Conventions]: (value: Plain) => Conventions[Name] } = READERS;

/** From the most private table that has it. */
export function convention<Name extends keyof Conventions>({ state }: Client, name: Name) {
  const values = [state.private, state.team, state.room].map((table) => fieldOf(table, name));
  return values.map(readers[name]).find((it) => it !== undefined);
}

export function isConvention([key, value]: Entry): boolean {
  return Object.entries(READERS).some(([name, read]) => name === key && read(value) !== undefined);
}

/** What is left, if the entry holds the `room.time` at which something ends. */
export function secondsLeft([key, value]: Entry, roomTime: number): number | undefined {
  const end = String(key).endsWith("_ends") ? numberIn(value) : undefined;
  return end === undefined ? undefined : Math.max(end - roomTime, 0);
}
