import { SidestepError } from "../error.js";
import { Disconnect_Reason } from "../generated/game_pb.js";
import { type Conditions, DelayLine } from "./delay_line.js";

/** Only this close code gives the seat up. After any other, the server keeps it for a while. */
const CLOSE_LEAVING = 1000;
const CLOSE_DROPPING = 3000;
const FIRST_REASON_CODE = 4000;
/** A browser does not say which. */
const DENIED =
  "the WebSocket did not open: the seat has lapsed or been used, or a proxy is in the way";

export interface Receiver {
  frame(bytes: Uint8Array): void;
  /** Not called after `close`. */
  closed(why: SidestepError): void;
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

/** One WebSocket, under the given conditions. */
export class Connection {
  readonly #socket: WebSocket;
  readonly #up: DelayLine;
  #closed = false;

  constructor(socket: WebSocket, conditions: Conditions, receiver: Receiver) {
    this.#socket = socket;
    this.#up = new DelayLine(conditions);
    const down = new DelayLine(conditions);
    let hasOpened = false;
    socket.onopen = () => (hasOpened = true);
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => {
      down.pass(() => {
        if (!this.#closed && data instanceof ArrayBuffer) receiver.frame(new Uint8Array(data));
      });
    };
    socket.onerror = () => undefined; // A close follows. Without a listener, `ws` would throw.
    socket.onclose = ({ code, reason }) => {
      down.flush();
      if (this.#closed) return;
      this.#closed = true;
      receiver.closed(hasOpened ? closingFor(code, reason) : new SidestepError("denied", DENIED));
    };
  }

  /** Bytes that the network has not taken yet. */
  get backlog(): number {
    return this.#socket.bufferedAmount;
  }

  send(bytes: Uint8Array): void {
    this.#up.pass(() => {
      if (this.#socket.readyState === this.#socket.OPEN) this.#socket.send(bytes);
    });
  }

  close(how: "leave" | "drop"): void {
    this.#closed = true;
    this.#up.flush();
    this.#socket.close(how === "leave" ? CLOSE_LEAVING : CLOSE_DROPPING);
  }
}
