/** A worse network than the real one, for seeing how a game holds up. */
export interface Conditions {
  /** Added to the round trip, half each way. */
  delayMs: number;
  /** The share of frames that are lost, each way, from 0 to 1. */
  loss: number;
}

/** What a sender takes to notice a loss, beyond the round trip: a few later frames. */
const NOTICE_MS = 100;

/**
 * One direction of a pretend network. A WebSocket never skips a frame, so a lost one comes late
 * and holds up those behind it, as it would over TCP.
 */
export class DelayLine {
  readonly #waiting: { due: number; deliver: () => void }[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly conditions: Conditions) {}

  pass(deliver: () => void): void {
    const { delayMs, loss } = this.conditions;
    const resendMs = Math.random() < loss ? delayMs + NOTICE_MS : 0;
    this.#waiting.push({ due: performance.now() + delayMs / 2 + resendMs, deliver });
    this.#deliverUntil(performance.now());
  }

  /** Delivers everything at once. */
  flush(): void {
    this.#deliverUntil(Infinity);
  }

  #deliverUntil(time: number): void {
    while (this.#waiting[0] && this.#waiting[0].due <= time) this.#waiting.shift()?.deliver();
    clearTimeout(this.#timer);
    const next = this.#waiting[0];
    if (!next) return;
    this.#timer = setTimeout(() => this.#deliverUntil(performance.now()), next.due - time);
  }
}
