import { type Seat, SidestepError } from "../src/index.js";

/**
 * What the page's address may say after its `#`. Browsers send that part to no server, so it can
 * carry a secret.
 */
export interface Link {
  world?: string;
  room?: string;
  /** Given a name, the page joins without asking. */
  name?: string;
  /** The JSON that `POST /v1/join` gave a backend. */
  seat?: string;
  watch?: boolean;
  debug?: boolean;
}

export function readLink(): Link {
  const fields = new URLSearchParams(location.hash.slice(1));
  const text = (name: string) => fields.get(name) ?? undefined;
  return {
    world: text("world"),
    room: text("room"),
    name: text("name"),
    seat: text("seat"),
    watch: fields.has("watch"),
    debug: fields.has("debug"),
  };
}

/** The page's own address, which is also the server's. */
export function homeUrl(): URL {
  return new URL(location.pathname.replace(/^\/+/, "/"), location.origin);
}

export function roomUrl({ world, room }: { world: string; room: string }): URL {
  const url = homeUrl();
  url.hash = new URLSearchParams({ world, room }).toString();
  return url;
}

export function readSeat(json: string): Seat {
  try {
    const seat = JSON.parse(json) as Seat;
    new URL(seat.websocket_url);
    return seat;
  } catch (cause) {
    throw new SidestepError("bad_url", "the seat in this link is damaged", { cause });
  }
}
