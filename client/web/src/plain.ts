import { create, isMessage } from "@bufbuild/protobuf";

import { SidestepError } from "./error.js";
import { ListSchema, TableSchema, type Value, ValueSchema } from "./generated/value_pb.js";

const MOST_DEPTH = 16;

/**
 * Data that a game defines for itself. A table is an object, or a `Map` if it has numbered keys. An
 * integer is a `bigint` only when a `number` cannot hold it.
 */
export type Plain =
  | null
  | boolean
  | number
  | bigint
  | string
  | Uint8Array
  | Plain[]
  | Map<string | number | bigint, Plain>
  | Properties;

export interface Properties {
  [name: string]: Plain;
}

function narrowed(integer: bigint): number | bigint {
  return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
}

export function readProperties(fields: Record<string, Value>): Properties {
  const entries = Object.entries(fields);
  // protobuf-es assigns each key, so the value of this one has become the prototype.
  const prototype: unknown = Object.getPrototypeOf(fields);
  if (isMessage(prototype, ValueSchema)) entries.push(["__proto__", prototype]);
  return Object.fromEntries(entries.map(([key, value]) => [key, readPlain(value)]));
}

export function readPlain(value: Value | undefined): Plain {
  const kind = value?.kind;
  switch (kind?.case) {
    case undefined:
      return null;
    case "integer":
      return narrowed(kind.value);
    case "list":
      return kind.value.items.map(readPlain);
    case "table": {
      const fields = readProperties(kind.value.fields);
      const numbered = Object.entries(kind.value.numbered).map(
        ([key, item]) => [narrowed(BigInt(key)), readPlain(item)] as const,
      );
      if (numbered.length === 0) return fields;
      return new Map<string | number | bigint, Plain>([...Object.entries(fields), ...numbered]);
    }
    default:
      return kind?.value ?? null;
  }
}

export function writePlain(plain: Plain | undefined, depth = 0): Value {
  return create(ValueSchema, { kind: kindOf(plain, depth) });
}

function kindOf(plain: Plain | undefined, depth: number): Value["kind"] {
  if (plain === null || plain === undefined) return { case: undefined };
  if (typeof plain === "boolean") return { case: "boolean", value: plain };
  if (typeof plain === "string") return { case: "text", value: plain };
  if (typeof plain === "bigint") return { case: "integer", value: wholeNumber(plain) };
  if (typeof plain === "number") {
    if (!Number.isSafeInteger(plain)) return { case: "real", value: plain };
    return { case: "integer", value: BigInt(plain) };
  }
  if (plain instanceof Uint8Array) return { case: "binary", value: plain };
  if (depth === MOST_DEPTH) {
    throw new SidestepError("bad_value", `lists and tables may nest only ${MOST_DEPTH} deep`);
  }
  const inner = (item: Plain) => writePlain(item, depth + 1);
  if (Array.isArray(plain)) {
    return { case: "list", value: create(ListSchema, { items: Array.from(plain, inner) }) };
  }
  const table = create(TableSchema);
  for (const [key, item] of plain instanceof Map ? plain : Object.entries(plain)) {
    if (typeof key === "string") table.fields[key] = inner(item);
    else table.numbered[wholeNumber(key).toString()] = inner(item);
  }
  return { case: "table", value: table };
}

function wholeNumber(value: number | bigint): bigint {
  const isWhole = typeof value === "bigint" || Number.isInteger(value);
  if (isWhole && BigInt.asIntN(64, BigInt(value)) === BigInt(value)) return BigInt(value);
  throw new SidestepError("bad_value", `${value.toString()} is not an integer of 64 bits`);
}
