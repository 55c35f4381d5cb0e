import type { Key, Plain, Properties } from "../../src/index.js";

// A table may hold a megabyte, and the page reads it many times a second. Tables are never changed
// in place, so each is looked through only once.

export type Table = Plain[] | Map<Key, Plain> | Readonly<Properties>;
export type Entry = [key: Key, value: Plain];

/** No more of any table is ever shown. */
const MOST_ENTRIES = 50;

const heads = new WeakMap<Table, { entries: Entry[]; size: number }>();

export function isTable(value: Plain): value is Table {
  return typeof value === "object" && value !== null && !(value instanceof Uint8Array);
}

/** Null if it is no table, or lacks the key. What an object inherits does not count. */
export function fieldOf(value: Plain, key: string): Plain {
  if (value instanceof Map) return value.get(key) ?? null;
  if (!isTable(value) || Array.isArray(value) || !Object.hasOwn(value, key)) return null;
  return value[key] ?? null;
}

/** A list's are numbered from 1. The wire keeps no order of keys, so any other's are sorted. */
export function firstEntries(table: Table): readonly Entry[] {
  return headOf(table).entries;
}

export function sizeOf(table: Table): number {
  return headOf(table).size;
}

function headOf(table: Table) {
  const head = heads.get(table) ?? readHead(table);
  heads.set(table, head);
  return head;
}

function readHead(table: Table): { entries: Entry[]; size: number } {
  if (Array.isArray(table)) {
    const entries = table.slice(0, MOST_ENTRIES).map((item, at): Entry => [at + 1, item]);
    return { entries, size: table.length };
  }
  const all: Entry[] = table instanceof Map ? [...table] : Object.entries(table);
  return { entries: all.sort(byKey).slice(0, MOST_ENTRIES), size: all.length };
}

/** Numbers, and then names. */
function byKey([a]: Entry, [b]: Entry): number {
  return Number(typeof a === "string") - Number(typeof b === "string") || (a < b ? -1 : 1);
}
