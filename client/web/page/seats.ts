import { attempt } from "../src/error.js";
import type { Seat } from "../src/index.js";
import type { Link } from "./link.js";
import { recall, remember } from "./ui/memory.js";

// The seats that this tab has been granted, newest first. Each is stored from the moment of its
// grant, so that no reload, crash or failed request can lose its secret.

const MOST_SEATS = 8;

/** `from` is the world where the player began, once the game has moved them to another room. */
export type KeptSeat = Seat & { from?: string };

function load(): KeptSeat[] {
  const json = recall("sessionStorage", "seats") ?? "[]";
  return attempt(() => Array.from(JSON.parse(json) as Seat[])) ?? [];
}

function othersThan(seat: Seat): Seat[] {
  return load().filter(({ resume }) => resume !== seat.resume);
}

function store(seats: Seat[]): void {
  remember("sessionStorage", "seats", JSON.stringify(seats.slice(0, MOST_SEATS)));
}

export function keepSeat(seat: KeptSeat): void {
  store([seat, ...othersThan(seat)]);
}

/** Each reload of a replay takes a new seat, and those are forgotten together. */
export function forgetSeat(seat: Seat): void {
  store(othersThan(seat).filter((other) => !(other.recording && seat.recording)));
}

/** The newest that is all that the link asks for. */
export function keptSeatFor({ world, room, name, watch, seat, moved }: Link): KeptSeat | undefined {
  if (seat !== undefined || moved !== undefined) return undefined;
  return load().find(
    (kept) =>
      (world ?? kept.world) === kept.world &&
      (room ?? kept.room) === kept.room &&
      (name ?? kept.name) === kept.name &&
      (!watch || kept.spectator),
  );
}

/** Notes that this tab is playing, until `signal` is aborted or the page is left. */
export function markPlaying(signal: AbortSignal): void {
  const unmark = () => remember("sessionStorage", "playing", undefined);
  remember("sessionStorage", "playing", "yes");
  addEventListener("pagehide", unmark, { signal });
  signal.addEventListener("abort", unmark);
}

/** Whether this tab crashed or is the duplicate of one that plays on. The two look the same. */
export function mayBePlayingElsewhere(): boolean {
  return recall("sessionStorage", "playing") !== undefined;
}
