import { isTransient } from "../src/error.js";
import type { JoinRequest, Seat } from "../src/index.js";
import { reserveAsGuest } from "../src/net/guests.js";
import { lobby, readLink } from "./link.js";
import type { KeptSeat } from "./seats.js";
import { recall, remember } from "./ui/memory.js";

/** Whom this tab plays as in place of the browser's guest, once the player has asked for that. */
let tabGuest = recall("sessionStorage", "guest");

/**
 * Reserves a seat for this tab's player, or for a `new` one who is this tab's from then on. A room
 * that the game moved someone to is never opened from here. If it has closed or does not take this
 * player, they begin in the world that the link is `from`.
 */
export async function reserve(request: JoinRequest, who: "same" | "new"): Promise<KeptSeat> {
  const { room, from } = readLink();
  if (from === undefined || room === undefined || request.room !== room) return ask(request, who);
  try {
    return { ...(await ask({ ...request, create: false }, who)), from };
  } catch (error) {
    if (isTransient(error)) throw error;
    return ask({ ...request, world: from, room: undefined, create: undefined }, who);
  }
}

async function ask(request: JoinRequest, who: "same" | "new"): Promise<Seat> {
  if (who === "same") return reserveAsGuest(lobby, { guest: tabGuest, ...request });
  const seat = await lobby.reserve(request);
  tabGuest = seat.guest ?? tabGuest;
  remember("sessionStorage", "guest", tabGuest);
  return seat;
}
