/** The first input has company, so that the server's buffer starts with some slack. */
const HEAD_START_TICKS = 1;
/** After a stall, the server has stopped waiting for inputs older than this. */
const MOST_CATCH_UP_TICKS = 3;
/** How much longer a tick may be made to repay borrowed time, while the player moves. */
const REPAYMENT_SHARE = 0.1;
const MOST_BORROWED_MS = 70;

/** Says when inputs are due: a tick apart, stretched or shrunk to keep a few at the server. */
export class Pacer {
  #due: number;
  #borrowedMs = 0;
  #averageDepth = 1;

  constructor(
    private readonly tickMs: number,
    now: number,
  ) {
    this.#due = now - HEAD_START_TICKS * tickMs;
  }

  get due(): number {
    return this.#due;
  }

  observe(inputDepth: number): void {
    this.#averageDepth += (inputDepth - this.#averageDepth) / 8;
  }

  /** If an input is due, the time that it was due. Nobody sees a pause after an idle one. */
  take(now: number, isIdle: boolean): number | undefined {
    if (this.#due > now) return undefined;
    const due = Math.max(this.#due, now - MOST_CATCH_UP_TICKS * this.tickMs);
    const repaid = Math.min(this.#borrowedMs, isIdle ? Infinity : this.tickMs * REPAYMENT_SHARE);
    this.#borrowedMs -= repaid;
    this.#due = due + this.#interval + repaid;
    return due;
  }

  /** Brings the next input forward to `now`, unless the server's buffer might overflow. */
  hurry(now: number): void {
    const early = this.#due - now;
    if (early <= 0 || this.#borrowedMs + early > Math.max(this.#interval, MOST_BORROWED_MS)) return;
    this.#borrowedMs += early;
    this.#due = now;
  }

  get #interval(): number {
    if (this.#averageDepth > 2) return this.tickMs * 1.05;
    // A browser's timers are coarse, so this keeps more in hand than the C++ client does.
    if (this.#averageDepth < 0.9) return this.tickMs * 0.97;
    return this.tickMs;
  }
}
