import { SidestepError } from "../error.js";
import type { HeldInput } from "../input.js";
import { queueFull, type Session } from "../session.js";
import { Connection } from "./connection.js";
import type { Conditions } from "./delay_line.js";

const SILENCE_MS = 3000;
/** The longest sleep. Any more time than this that passes was a stall of our own. */
const BEAT_MS = 250;
const MOST_BACKLOG_BYTES = 256 * 1024;

/** What outlasts a connection. */
export interface Player {
  held: HeldInput;
  conditions: Conditions;
}

/** Runs a session over a socket: reads what comes, sends inputs on time, and minds the silence. */
export class SessionRunner {
  /** Resolves with the first snapshot, or rejects with why there will be none. */
  readonly opened: Promise<void>;
  /** Resolves with why it is over. */
  readonly ended: Promise<SidestepError>;
  readonly #connection: Connection;
  #open: () => void = () => undefined;
  #end: ((why: SidestepError) => void) | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #lastBeat = performance.now();
  #silentMs = 0;

  /** `openingMs` is the silence that it bears before the first snapshot. */
  constructor(
    socket: WebSocket,
    readonly session: Session,
    private readonly player: Player,
    private readonly openingMs: number,
  ) {
    this.ended = new Promise((resolve) => (this.#end = resolve));
    this.opened = new Promise((resolve, reject) => {
      this.#open = resolve;
      void this.ended.then(reject);
    });
    this.#connection = new Connection(socket, player.conditions, {
      frame: (bytes) => this.#read(bytes),
      closed: (why) => this.close("drop", why),
    });
    this.beat();
  }

  /** Sends the bytes of a ClientMessage, or throws a `SidestepError`. */
  send(message: Uint8Array): void {
    if (this.#connection.backlog > MOST_BACKLOG_BYTES) throw queueFull();
    this.session.send(message);
    this.beat();
  }

  /** Sends whatever input is due. Timers alone would do it late, or in a hidden tab hardly at all. */
  beat(): void {
    if (!this.#end) return;
    const now = performance.now();
    this.#silentMs += Math.min(now - this.#lastBeat, BEAT_MS);
    this.#lastBeat = now;
    if (this.#silentMs > (this.session.tick > 0 ? SILENCE_MS : this.openingMs)) {
      this.close("drop", new SidestepError("timed_out", "the server has fallen silent"));
      return;
    }
    for (const packet of this.session.write(this.player.held, now)) this.#connection.send(packet);
    clearTimeout(this.#timer);
    const waitMs = Math.min(Math.ceil(this.session.core.call("input_due") - now), BEAT_MS);
    this.#timer = setTimeout(() => this.beat(), waitMs);
  }

  close(how: "leave" | "drop", why: SidestepError): void {
    clearTimeout(this.#timer);
    this.#end?.(why);
    this.#end = undefined;
    this.#connection.close(how);
  }

  #read(bytes: Uint8Array): void {
    this.#silentMs = 0;
    try {
      this.session.read(bytes, performance.now());
    } catch (error) {
      if (!(error instanceof SidestepError)) throw error;
      this.close("drop", error);
    }
    if (this.session.tick > 0) this.#open();
    this.beat();
  }
}
