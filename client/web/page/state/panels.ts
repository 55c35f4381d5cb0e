import type { Key, Plain } from "../../src/index.js";
import { colourIn } from "../draw/colours.js";
import { make } from "../ui/dom.js";
import { type Entry, fieldOf, firstEntries, isTable, sizeOf, type Table } from "./tables.js";
import { labelFor, valueFor } from "./values.js";

const MOST_COLUMNS = 6;

/** What all the panels of one showing have in common. */
export interface PanelView {
  roomTime: number;
  /** The record with this `name` stands out. */
  ownName: string;
  /** By path, those that the player has opened or shut. */
  chosen: ReadonlyMap<string, boolean>;
}

/**
 * A table under its name, which folds. Only what is open is built. Its button's `value` is its
 * path, which begins with `parent`.
 */
export function panel(key: Key, table: Table, parent: string, view: PanelView, startsOpen = false) {
  const path = `${parent}/${JSON.stringify(typeof key === "string" ? key : Number(key))}`;
  const isOpen = view.chosen.get(path) ?? startsOpen;
  const size = sizeOf(table);
  const toggle = make("button", "", labelFor([key, table]), make("small", "", String(size)));
  toggle.setAttribute("value", path);
  toggle.setAttribute("aria-expanded", String(isOpen));
  const fold = make("div", "fold", toggle);
  if (!isOpen || size === 0) return fold;

  const entries = firstEntries(table);
  const rowsOf = entries.every(([, it]) => isRecord(it)) ? recordRows : plainRows;
  fold.append(make("table", "", ...rowsOf(table, path, view)));
  if (size > entries.length) fold.append(make("small", "", `and ${size - entries.length} more`));
  return fold;
}

/** A table that is worth one row, and loses nothing by it. */
function isRecord(value: Plain): boolean {
  if (!isTable(value) || sizeOf(value) === 0 || sizeOf(value) > MOST_COLUMNS + 1) return false;
  return firstEntries(value).every(([key]) => typeof key === "string");
}

function cell(entry: Entry, path: string, view: PanelView): HTMLTableCellElement {
  const [key, value] = entry;
  const shown = isTable(value) ? panel(key, value, path, view) : valueFor(entry, view.roomTime);
  return make("td", isFigure(value) ? "figure" : "", shown);
}

function plainRows(table: Table, path: string, view: PanelView): HTMLElement[] {
  return firstEntries(table).map((entry) => {
    const value = cell(entry, path, view);
    if (!isTable(entry[1]) && !Array.isArray(table))
      return make("tr", "", make("th", "", labelFor(entry)), value);
    value.colSpan = 2;
    return make("tr", "", value);
  });
}

/** `name` first, and then other words. A `color` shows by itself. */
function columnsOf(records: readonly Entry[]): string[] {
  const fields = records.flatMap(([, record]) => (isTable(record) ? firstEntries(record) : []));
  const shown = fields.filter(([key, value]) => key !== "color" || !colourIn(value));
  const names = [...new Set(shown.map(([key]) => String(key)))].sort();
  const words = new Set(shown.flatMap(([key, value]) => (typeof value === "string" ? [key] : [])));
  const rank = (name: string) => Number(name === "name") + Number(words.has(name));
  return names.sort((a, b) => rank(b) - rank(a));
}

function recordRows(table: Table, path: string, view: PanelView): HTMLElement[] {
  const records = firstEntries(table);
  const columns = columnsOf(records);
  if (columns.length > MOST_COLUMNS) return plainRows(table, path, view);
  const isKeyed = !Array.isArray(table);
  const rows = records.map(([key, record]) => {
    const inner = `${path}/${JSON.stringify(String(key))}`;
    const cells = columns.map((name) => cell([name, fieldOf(record, name)], inner, view));
    if (isKeyed) cells.unshift(make("th", "", labelFor([key, record])));
    const row = make("tr", fieldOf(record, "name") === view.ownName ? "own" : "", ...cells);
    const colour = colourIn(fieldOf(record, "color"));
    if (colour) row.style.setProperty("--mark", colour);
    return row;
  });
  const headings = columns.map((name) => {
    const sample = records.map(([, it]) => fieldOf(it, name)).find((it) => it !== null) ?? null;
    return make("th", isFigure(sample) ? "figure" : "", labelFor([name, sample]));
  });
  return [make("tr", "headings", ...(isKeyed ? [make("th", "")] : []), ...headings), ...rows];
}

/** Whether it is set to the right. */
function isFigure(value: Plain): boolean {
  return typeof value !== "string" && !isTable(value);
}
