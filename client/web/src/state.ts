import { fromBinary } from "@bufbuild/protobuf";

import { StateChange_Scope as Scope, StateChangeSchema } from "./generated/game_pb.js";
import { type Plain, type Properties, readPlain } from "./plain.js";

/** A name, or a number as the script has it: 1 is the first item of a list. */
export type Key = string | number | bigint;

/** The tables that a client sees. A change replaces this, and all that lies along its paths. */
export interface State {
  readonly room: Readonly<Properties>;
  /** That of the client's own team. */
  readonly team: Readonly<Properties>;
  readonly private: Readonly<Properties>;
}

/** All that a tick changed in one table; or several ticks, if the client was behind. */
export interface Change {
  table: keyof State | "entity";
  /** The id, for an entity's properties. Otherwise 0. */
  entity: number;
  tick: number;
  /** Each leads to something that was set or removed. An empty one is the whole table. */
  paths: Key[][];
}

export interface Edit {
  path: Key[];
  value: Plain;
}

export const NO_STATE: State = { room: {}, team: {}, private: {} };

const TABLES = {
  [Scope.ROOM]: "room",
  [Scope.TEAM]: "team",
  [Scope.PRIVATE]: "private",
  [Scope.ENTITY]: "entity",
} as const;

/** Takes the bytes of one of the core's change events. `team` is there only if it is another. */
export function readChange(bytes: Uint8Array): { change: Change; edits: Edit[]; team?: string } {
  const { scope, entity, tick, team, ...wire } = fromBinary(StateChangeSchema, bytes);
  const edits = wire.edits.map(({ keys, value }) => ({
    path: keys.map(readPlain) as Key[],
    value: readPlain(value),
  }));
  const paths = edits.map(({ path }) => path);
  if (scope === Scope.SCRIPT) throw new Error("the client core let a script through");
  return { change: { table: TABLES[scope], entity, tick, paths }, edits, team };
}

function entriesOf(table: Plain): Map<Key, Plain> {
  if (Array.isArray(table)) return new Map(table.map((item, index) => [index + 1, item]));
  if (table instanceof Map) return new Map(table);
  return new Map(Object.entries((table ?? {}) as Properties));
}

/** In the form that `readPlain` would give it. */
function tableOf(entries: Map<Key, Plain>): Plain {
  if ([...entries.keys()].every((key) => typeof key === "string")) {
    return Object.fromEntries(entries as Map<string, Plain>);
  }
  const items = Array.from({ length: entries.size }, (_, index) => entries.get(index + 1) ?? null);
  return items.includes(null) ? entries : items;
}

/** Copies each table along the paths once, and shares the rest. No path may lead through another. */
function edited(old: Plain, edits: Edit[], depth: number): Plain {
  const byKey = new Map<Key, Edit[]>();
  for (const edit of edits) {
    const key = edit.path[depth];
    if (key === undefined) return edit.value;
    if (!byKey.has(key)) byKey.set(key, []);
    byKey.get(key)?.push(edit);
  }
  const entries = entriesOf(old);
  for (const [key, inner] of byKey) {
    const value = edited(entries.get(key) ?? null, inner, depth + 1);
    if (value === null) entries.delete(key);
    else entries.set(key, value);
  }
  return tableOf(entries);
}

/** The top is always an object, so a number that is a key there becomes a name. */
export function applyEdits(table: Readonly<Properties>, edits: Edit[]): Readonly<Properties> {
  if (edits.length === 0) return table;
  const named = edits.map(({ path, value }) => ({
    path: path.map((key, depth) => (depth === 0 ? String(key) : key)),
    value,
  }));
  return Object.fromEntries(entriesOf(edited(table, named, 0))) as Properties;
}
