import { attempt, hasCode } from "../error.js";
import type { JoinRequest, Lobby, Seat } from "./lobby.js";

// The guests that are kept for each server, oldest first. A join takes the first that no client of
// this page or process is playing as, so two clients at once are two players, and each has the same
// save again next time.

const MOST_GUESTS = 8;

/** By the storage's key, for where there is no `localStorage`, or it is blocked or full. */
const unstored = new Map<string, string[]>();
/** By guest: the client that plays as them, or the request for their seat. */
const holders = new Map<string, object>();
/** By kept guest: the resume secret of their latest seat. */
const resumes = new Map<string, string>();

const keyOf = (lobby: Lobby) => `sidestep:guests:${lobby.url}`;

function load(lobby: Lobby): string[] {
  const key = keyOf(lobby);
  // By way of `window`, since Node's own `localStorage` warns when it is touched.
  const stored = attempt((): unknown => JSON.parse(window.localStorage.getItem(key) ?? "[]"));
  const guests = Array.isArray(stored) ? stored.filter((it) => typeof it === "string") : [];
  return unstored.get(key) ?? guests;
}

function store(lobby: Lobby, guests: string[]): void {
  const [key, kept] = [keyOf(lobby), guests.slice(0, MOST_GUESTS)];
  try {
    window.localStorage.setItem(key, JSON.stringify(kept));
    unstored.delete(key);
  } catch {
    unstored.set(key, kept);
  }
}

export function holdGuest(guest: string | undefined, holder: object): void {
  if (guest !== undefined) holders.set(guest, holder);
}

/** It does nothing if another has taken the guest since, as a client that resumes does. */
export function releaseGuest(guest: string | undefined, holder: object): void {
  if (guest !== undefined && holders.get(guest) === holder) holders.delete(guest);
}

/**
 * Reserves a seat as a kept guest, or keeps the one that the server gives. Hand the seat to a
 * `Client`, which holds the guest from then on. A request's own `guest` or `resume` goes as it is.
 */
export async function reserveAsGuest(
  lobby: Lobby,
  request: JoinRequest,
  token?: string,
): Promise<Seat> {
  if (request.resume !== undefined) {
    const [guest] = [...resumes].find(([, resume]) => resume === request.resume) ?? [];
    return { guest, ...(await lobby.reserve(request, token)) };
  }
  // A spectator has no save, and must not keep a player from theirs.
  if (request.guest !== undefined || request.spectator) return lobby.reserve(request, token);
  const [guest, holder] = [load(lobby).find((kept) => !holders.has(kept)), {}];
  holdGuest(guest, holder);
  let seat: Seat | undefined;
  try {
    seat = await lobby.reserve({ ...request, guest }, token);
  } catch (error) {
    if (guest === undefined || !isAboutGuest(error)) throw error;
    store(
      lobby,
      load(lobby).filter((kept) => kept !== guest),
    );
    return await reserveAsGuest(lobby, request, token);
  } finally {
    // An account's seat names no guest.
    if (seat?.guest !== guest) releaseGuest(guest, holder);
  }
  if (seat.guest === undefined) return seat;
  holdGuest(seat.guest, holder);
  // Another tab may have kept one meanwhile.
  const kept = load(lobby);
  if (!kept.includes(seat.guest)) store(lobby, [...kept, seat.guest]);
  if (load(lobby).includes(seat.guest)) resumes.set(seat.guest, seat.resume);
  return seat;
}

/** A refusal for a bad key of the request begins with that key. */
function isAboutGuest(error: unknown): boolean {
  return hasCode(error, "bad_request") && (error as Error).message.startsWith('"guest" ');
}
