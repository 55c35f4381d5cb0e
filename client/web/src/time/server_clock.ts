import { clamp } from "../geometry.js";

const MEMORY_MS = 2000;
/** The share of snapshots that should have come by the time they are needed. */
const COVERED_SHARE = 0.95;
const MARGIN_MS = 8;
const MOST_JITTER_MS = 250;
/** How much faster or slower than real time the picture may run. */
const MOST_SLEW = 0.1;
/** Further out than this, it skips. */
const MOST_ERROR_MS = 500;

/**
 * The room's clock, from when snapshots arrive. The quickest of the recent ones tells the time;
 * how far the others lag tells how long to wait before showing a tick.
 */
export class ServerClock {
  /** `offset` is when tick 0 would have arrived. */
  readonly #arrivals: { at: number; offset: number }[] = [];
  #newestTick = 0;
  #ticksApart = Infinity;
  #offset = 0;
  #jitterMs = 0;
  #shown: { at: number; offset: number } | undefined;

  constructor(private readonly tickMs: number) {}

  observe(tick: number, now: number): void {
    if (this.#arrivals.length > 0) {
      this.#ticksApart = Math.min(this.#ticksApart, tick - this.#newestTick);
    }
    this.#newestTick = tick;
    this.#arrivals.push({ at: now, offset: now - tick * this.tickMs });
    while ((this.#arrivals[0]?.at ?? now) < now - MEMORY_MS) this.#arrivals.shift();

    const offsets = this.#arrivals.map(({ offset }) => offset).sort((a, b) => a - b);
    const [quickest = 0] = offsets;
    const slow = offsets[Math.floor((offsets.length - 1) * COVERED_SHARE)] ?? quickest;
    this.#offset = quickest;
    this.#jitterMs = Math.min(slow - quickest, MOST_JITTER_MS);
  }

  /** How long after its snapshot should arrive a tick is shown. */
  get delayMs(): number {
    const ticksApart = Number.isFinite(this.#ticksApart) ? this.#ticksApart : 1;
    return ticksApart * this.tickMs + this.#jitterMs + MARGIN_MS;
  }

  /** The tick, with a fraction, whose snapshot would arrive at `now`. */
  arrivingTick(now: number): number {
    return (now - this.#offset) / this.tickMs;
  }

  /** The tick, with a fraction, to show at `now`. It never passes the newest snapshot. */
  shownTick(now: number): number {
    const wanted = this.#offset + this.delayMs;
    const shown = (this.#shown ??= { at: now, offset: wanted });
    const error = wanted - shown.offset;
    const reach = Math.max(now - shown.at, 0) * MOST_SLEW;
    shown.offset += Math.abs(error) > MOST_ERROR_MS ? error : clamp(error, -reach, reach);
    shown.at = Math.max(shown.at, now);
    return clamp((now - shown.offset) / this.tickMs, 0, this.#newestTick);
  }
}
