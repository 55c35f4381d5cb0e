import type { Client } from "../../src/index.js";
import { cut } from "../ui/describe.js";
import { element, make, showChildren, showText } from "../ui/dom.js";
import { isSpacious } from "../ui/layout.js";
import { convention, isConvention, secondsLeft } from "./conventions.js";
import { panel } from "./panels.js";
import { type Entry, firstEntries, isTable, sizeOf, type Table } from "./tables.js";
import { inked, labelFor, valueFor } from "./values.js";

/** After a change, and otherwise, when only the countdowns move. */
const REFRESH_MS = { changed: 50, idle: 200 };
// Of each of the three tables. The rest are in one more panel.
const MOST_CHIPS = 8;
const MOST_PANELS = 4;
/** A table of so few named values fits in a chip. */
const MOST_IN_CHIP = 4;
/** A larger panel starts folded. */
const MOST_OPEN = 16;
const MOST_BANNER = 200;

/** Shows `client.state`. Call what it returns in every frame. */
export function showState(client: Client, signal: AbortSignal): (now: number) => void {
  const chosen = new Map<string, boolean>();
  let shown = { at: -Infinity, state: client.state };
  const fold = ({ target }: Event) => {
    const toggle = target instanceof Element ? target.closest("button") : null;
    if (!toggle) return;
    chosen.set(toggle.value, toggle.getAttribute("aria-expanded") !== "true");
    show(client, chosen);
  };
  element("panels").addEventListener("click", fold, { signal });
  return (now) => {
    const { state } = client;
    if (now - shown.at < REFRESH_MS[state === shown.state ? "idle" : "changed"]) return;
    shown = { at: now, state };
    show(client, chosen);
  };
}

function show(client: Client, chosen: ReadonlyMap<string, boolean>): void {
  const { state, team, world, seat } = client;
  // The estimate would run on through an outage, when the room may not.
  const tick = client.status === "connected" ? client.serverTick() : client.tick;
  const view = { roomTime: tick / world.tickRate, ownName: seat.name, chosen };
  const partsOf = (name: keyof typeof state) => {
    const { small, large, isCut } = sorted(state[name], view.roomTime);
    const panels = large.map(([key, table]) =>
      panel(key, table, name, view, isSpacious() && sizeOf(table) <= MOST_OPEN),
    );
    if (isCut) panels.push(panel(name, state[name], "", view));
    return { chips: small.map((entry) => chip(entry, view.roomTime)), panels };
  };
  const [room, ours, own] = [partsOf("room"), partsOf("team"), partsOf("private")];
  const badge = team === undefined ? [] : [pair("team", inked(team))];
  const line = element("room-state");
  showChildren(line, room.chips);
  // It is measured in the header, and goes below that if it would be cut there.
  line.classList.remove("crowded");
  line.classList.toggle("crowded", line.scrollHeight > line.clientHeight);
  showChildren(element("own-state"), [...badge, ...ours.chips, ...own.chips]);
  const column = element("panels");
  showChildren(column, [...room.panels, ...ours.panels, ...own.panels]);
  column.classList.toggle("overflowing", column.scrollHeight > column.clientHeight);
  showText("headline", cut(convention(client, "banner") ?? "", MOST_BANNER));
}

/** Into chips and panels. A countdown that has run out is in neither. */
function sorted(table: Table, roomTime: number) {
  const small: Entry[] = [];
  const large: [Entry[0], Table][] = [];
  for (const entry of firstEntries(table)) {
    const [key, value] = entry;
    if (isConvention(entry) || secondsLeft(entry, roomTime) === 0) continue;
    if (isTable(value) && !fitsInChip(value)) large.push([key, value]);
    else small.push(entry);
  }
  const isCut =
    small.length > MOST_CHIPS ||
    large.length > MOST_PANELS ||
    sizeOf(table) > firstEntries(table).length;
  return { small: small.slice(0, MOST_CHIPS), large: large.slice(0, MOST_PANELS), isCut };
}

function fitsInChip(table: Table): boolean {
  if (Array.isArray(table) || sizeOf(table) === 0 || sizeOf(table) > MOST_IN_CHIP) return false;
  return firstEntries(table).every(([, value]) => !isTable(value));
}

function chip(entry: Entry, roomTime: number): HTMLElement {
  const [, value] = entry;
  if (!isTable(value)) return pair(labelFor(entry), valueFor(entry, roomTime));
  const parts = firstEntries(value).map((it) =>
    make("span", "", make("small", "", labelFor(it)), valueFor(it, roomTime)),
  );
  return pair(labelFor(entry), ...parts);
}

function pair(label: Node | string, ...value: Node[]): HTMLElement {
  return make("div", "", make("dt", "", label), make("dd", "", ...value));
}
