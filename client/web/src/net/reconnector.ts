import { hasCode, hasTimedOut, isTransient, SidestepError } from "../error.js";
import type { Seat } from "./lobby.js";
import { sleep, withTimeout } from "./timeout.js";

/** Between attempts. It doubles. */
const WAIT_MS = { first: 200, longest: 1500 };
/** For each step of an attempt. It doubles when one runs out, in case the way is only slow. */
const TIMEOUT_MS = { first: 2000, longest: 16_000 };
/** For each step of an attempt that no other will follow. */
const ONLY_TRY_MS = 20_000;
/** So at most five are out at once. A browser opens no more than six connections to a host. */
const PING_MS = { interval: 800, timeout: 4000 };
/** How long the network may go on trying to deliver a request that was given up. */
const STRAY_MS = 60_000;
const TRANSFER_SECONDS = 30;

export interface Steps {
  /** Settles once the server has answered anything, or is known not to. */
  ping(signal: AbortSignal): Promise<unknown>;
  /** Asks for the seat back. */
  renew(signal: AbortSignal): Promise<Seat>;
  /** Connects, and times out if nothing comes for `timeoutMs`. */
  take(seat: Seat, timeoutMs: number): Promise<void>;
}

/** Takes a seat back, over a network that may refuse requests, swallow them or deliver them late. */
export class Reconnector {
  /** When each request for the seat went unanswered. */
  #strays: number[] = [];

  constructor(
    private readonly steps: Steps,
    private readonly signal: AbortSignal,
  ) {}

  /** Ask once for each error. A stray request that arrives after all displaces its own sender. */
  shouldRetry(error: unknown): boolean {
    if (!hasCode(error, "displaced")) return isTransient(error);
    this.#strays = this.#strays.filter((at) => performance.now() - at < STRAY_MS);
    return this.#strays.pop() !== undefined;
  }

  /** Takes a fresh seat. If the way falls silent, it goes on as `run` does, before the seat lapses. */
  async begin(seat: Seat, seconds: number): Promise<void> {
    try {
      await this.steps.take(seat, seconds === 0 ? ONLY_TRY_MS : TIMEOUT_MS.first);
    } catch (error) {
      // A room may send a player on before its first snapshot.
      if (hasCode(error, "moved")) return this.follow(seconds);
      if (seconds === 0 || !hasTimedOut(error)) throw error;
      await this.run(seconds);
    }
  }

  /** As `run`, for a transfer, which even a client that never reconnects must follow. */
  follow(seconds: number): Promise<void> {
    return this.run(Math.max(seconds, TRANSFER_SECONDS));
  }

  /** Tries until it works, or throws the last error, or the reason for which it was aborted. */
  async run(seconds: number): Promise<void> {
    const deadline = performance.now() + seconds * 1000;
    let [waitMs, timeoutMs] = [WAIT_MS.first, TIMEOUT_MS.first];
    for (;;) {
      try {
        await this.#untilNothingHangs(deadline);
        await this.steps.take(await this.#renew(timeoutMs), timeoutMs);
        return;
      } catch (error) {
        this.signal.throwIfAborted();
        if (!this.shouldRetry(error) || performance.now() >= deadline) throw error;
        if (hasTimedOut(error)) timeoutMs = Math.min(timeoutMs * 2, TIMEOUT_MS.longest);
      }
      // Spread out, so that a whole server's players do not come back in step.
      await sleep(waitMs * (0.5 + Math.random() / 2), this.signal);
      waitMs = Math.min(waitMs * 2, WAIT_MS.longest);
    }
  }

  /**
   * What is sent into an outage may never be answered, so only a fresh request finds that it is
   * over. Pings can overlap, whereas each request for the seat would void the one before.
   */
  async #untilNothingHangs(deadline: number): Promise<void> {
    const done = new AbortController();
    const ping = (signal: AbortSignal) => this.steps.ping(signal);
    const heard = (error?: unknown) => {
      if (!hasCode(error, "timed_out")) done.abort();
    };
    try {
      do {
        this.signal.throwIfAborted();
        withTimeout(PING_MS.timeout, done.signal, ping).then(() => heard(), heard);
        await sleep(PING_MS.interval, done.signal);
        if (done.signal.aborted) return;
      } while (performance.now() < deadline);
      throw new SidestepError("unreachable", "the server does not answer");
    } finally {
      done.abort();
    }
  }

  async #renew(timeoutMs: number): Promise<Seat> {
    try {
      return await withTimeout(timeoutMs, this.signal, (signal) => this.steps.renew(signal));
    } catch (error) {
      if (hasTimedOut(error)) this.#strays.push(performance.now());
      throw error;
    }
  }
}
