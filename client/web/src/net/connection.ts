import { SidestepError } from "../error.js";
import { Disconnect_Reason } from "../generated/game_pb.js";
import type { HeldInput } from "../input.js";
import { queueFull, type Session } from "../session.js";
import { type Conditions, DelayLine } from "./delay_line.js";

/** Only this close code gives the seat up. After any other, the server keeps it for a while. */
const CLOSE_LEAVING = 1000;
const CLOSE_DROPPING = 3000;
const FIRST_REASON_CODE = 4000;
/** A browser does not say which. */
const DENIED =
  "the WebSocket did not open: the seat has lapsed or been used, or a proxy is in the way";
const SILENCE_MS = 3000;
/** The longest sleep. Any more time than this that passes was a stall of our own. */
const BEAT_MS = 250;
const MOST_BACKLOG_BYTES = 256 * 1024;

/** What outlasts a connection. */
export interface Player {
  held: HeldInput;
  conditions: Conditions;
}

function closingFor(code: number, message: string): SidestepError {
  const reason = code - FIRST_REASON_CODE;
  if (reason < 0) return new SidestepError("connection_lost", message || "the connection was lost");
  // The reason may be one that this client does not know.
  const name = reason > 0 ? Disconnect_Reason[reason]?.toLowerCase() : undefined;
  return new SidestepError(name ?? "disconnected", message || "the server ended the session");
}

export async function findWebSocket(): Promise<typeof WebSocket> {
  if (typeof WebSocket !== "undefined") return WebSocket;
  // Node has had one of its own only since version 22.
  return (await import("ws")).WebSocket as unknown as typeof WebSocket;
}

/** Runs a session over a socket: reads what comes, sends inputs on time, and minds the silence. */
export class Connection {
  #open: () => void = () => undefined;
  #end: ((why: SidestepError) => void) | undefined;
  /** Resolves with why it is over. */
  readonly ended = new Promise<SidestepError>((resolve) => (this.#end = resolve));
  /** Resolves with the first snapshot, or rejects with why there will be none. */
  readonly opened = new Promise<void>((resolve, reject) => {
    this.#open = resolve;
    void this.ended.then(reject);
  });
  readonly #up: DelayLine;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #lastBeat = performance.now();
  #silentMs = 0;

  /** `openingMs` is the silence that it bears before the first snapshot. */
  constructor(
    private readonly socket: WebSocket,
    readonly session: Session,
    private readonly player: Player,
    private readonly openingMs: number,
  ) {
    this.#up = new DelayLine(player.conditions);
    const down = new DelayLine(player.conditions);
    let hasOpened = false;
    socket.onopen = () => (hasOpened = true);
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => down.pass(() => this.#read(data));
    socket.onerror = () => undefined; // A close follows. Without a listener, `ws` would throw.
    socket.onclose = ({ code, reason }) => {
      down.flush();
      if (!this.#end) return;
      this.close(hasOpened ? closingFor(code, reason) : new SidestepError("denied", DENIED));
    };
    this.beat();
  }

  /** Sends the bytes of a ClientMessage, or throws a `SidestepError`. */
  send(message: Uint8Array): void {
    if (this.socket.bufferedAmount > MOST_BACKLOG_BYTES) throw queueFull();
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
      this.close(new SidestepError("timed_out", "the server has fallen silent"));
      return;
    }
    for (const packet of this.session.write(this.player.held, now)) {
      this.#up.pass(() => {
        if (this.socket.readyState === this.socket.OPEN) this.socket.send(packet);
      });
    }
    clearTimeout(this.#timer);
    const waitMs = Math.min(Math.ceil(this.session.core.call("input_due") - now), BEAT_MS);
    this.#timer = setTimeout(() => this.beat(), waitMs);
    this.session.tellEvents();
  }

  /** It gives up the seat only if the player has `left`. */
  close(why: SidestepError): void {
    clearTimeout(this.#timer);
    this.#end?.(why);
    this.#end = undefined;
    this.#up.flush();
    this.socket.close(why.code === "left" ? CLOSE_LEAVING : CLOSE_DROPPING);
  }

  #read(frame: unknown): void {
    if (!this.#end || !(frame instanceof ArrayBuffer)) return;
    this.#silentMs = 0;
    try {
      this.session.read(new Uint8Array(frame), performance.now());
    } catch (error) {
      if (!(error instanceof SidestepError)) throw error;
      this.close(error);
    }
    if (this.session.tick > 0) this.#open();
    this.beat();
  }
}
