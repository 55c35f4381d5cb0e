import { attempt } from "../src/error.js";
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
    room: text("code")?.toUpperCase() ?? text("room"),
    /** `room` is a private room's code, so no room is to be opened by that name. */
    isCode: fields.has("code"),
    /** The game has moved a player to `room`. They began in this world, and so may anyone whom it does not take. */
    from: text("from"),
    /** JSON, for the script. */
    options: text("options"),
    /** Given a name, the page joins without asking. */
    name: text("name"),
    /** The JSON that `POST /v1/join` gave a backend. */
    seat: text("seat"),
    /** The JSON of a seat at another server, which has moved its player to this one. */
    moved: text("moved"),
    watch: fields.has("watch"),
    debug: fields.has("debug"),
  };
}

/** The page's own address, which is also the server's. */
export function homeUrl(): URL {
  return new URL(location.pathname.replace(/^\/+/, "/"), location.origin);
}

export const lobby = new Lobby(homeUrl());

export function roomUrl(seat: Seat, from: string | undefined): URL {
  const url = homeUrl();
  const fields = new URLSearchParams({
    world: seat.world,
    [seat.private ? "code" : "room"]: seat.room,
  });
  if (from !== undefined) fields.set("from", from);
  url.hash = fields.toString();
  return url;
}

/** They may hold a password, and the address is what players share. */
export function hideOptions(): void {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (!fields.has("options")) return;
  fields.delete("options");
  history.replaceState(null, "", `#${fields.toString()}`);
}

/** The link's, and among them the password if one was typed. */
export function optionsOf({ options }: Link, password: string): unknown {
  const given = options === undefined ? undefined : attempt((): unknown => JSON.parse(options));
  if (options !== undefined && given === undefined)
    throw new SidestepError("bad_url", "the options in this link are not JSON");
  return password === "" ? given : { ...(typeof given === "object" && given), password };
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
