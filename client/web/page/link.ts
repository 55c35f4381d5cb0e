import { Lobby, type Seat, SidestepError } from "../src/index.js";

export type Link = ReturnType<typeof readLink>;

/**
 * What the page's address says after its `#`. Browsers send that part to no server, so it can
 * carry a secret.
 */
export function readLink() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const text = (name: string) => fields.get(name) ?? undefined;
  return {
    world: text("world"),
    room: text("room"),
    /** Given a name, the page joins without asking. */
    name: text("name"),
    /** The JSON that `POST /v1/join` gave a backend. */
    seat: text("seat"),
    watch: fields.has("watch"),
    debug: fields.has("debug"),
  };
}

/** The page's own address, which is also the server's. */
export function homeUrl(): URL {
  return new URL(location.pathname.replace(/^\/+/, "/"), location.origin);
}

export const lobby = new Lobby(homeUrl());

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
