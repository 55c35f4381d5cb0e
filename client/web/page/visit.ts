import { hasCode, isTransient } from "../src/error.js";
import { Client, type Seat, SidestepError } from "../src/index.js";
import { sleep } from "../src/net/timeout.js";
import { homeUrl, lobby, roomUrl } from "./link.js";
import { forgetSeat, keepSeat, type KeptSeat, mayBePlayingElsewhere } from "./seats.js";
import { isElsewhere, offerToGoOn } from "./ui/dialogs.js";
import { explain, UNREACHABLE } from "./ui/words.js";

/** The server has said that it holds the seat no more. Nothing else makes the page forget one. */
const SEAT_IS_GONE = [
  "unknown_resume",
  "kicked",
  "no_space",
  "room_closed",
  "room_failed",
  "left",
  "someone_else",
  "taken_over",
];
/** How long the page tries in silence before it offers a choice. */
const QUIET_MS = 5000;

/** Resolves with why the client ended. */
type Play = (client: Client) => Promise<SidestepError>;

/**
 * Plays in one seat, through any transfers, until the server refuses it or the player gives it up.
 * Resolves with why, and with the seat as it was by then. A fresh seat is begun. One that this tab
 * had before it was loaded again is resumed.
 */
export async function visit(first: KeptSeat, how: "begin" | "resume", play: Play) {
  let [seat, isHandedOver] = [first, false];
  const keep = (latest: Seat) => {
    const hasMoved = latest.world !== seat.world || latest.room !== seat.room;
    seat = { ...latest, from: seat.from ?? (hasMoved ? seat.world : undefined) };
    keepSeat(seat);
    history.replaceState(null, "", roomUrl(seat, seat.from));
  };
  const follow = async (client: Client) => {
    keep(client.seat);
    client.on("moved", ({ to }) => keep(to));
    client.on("status", (status) => {
      if (status !== "moving" || client.url === lobby.url) return;
      isHandedOver = true;
      goToServerOf(client);
    });
    const ending = await play(client);
    // Until the other page loads, this one has nothing to offer.
    return isHandedOver ? new Promise<never>(() => undefined) : ending;
  };
  let arrival = how === "begin" ? Client.connect(homeUrl(), seat) : resume(seat);
  keep(seat);
  for (;;) {
    const why = await arrival.then(follow).catch((error: unknown) => error);
    if (why instanceof SidestepError && SEAT_IS_GONE.includes(why.code)) {
      forgetSeat(seat);
      return { ending: why, seat };
    }
    arrival = comeBack(seat, why);
  }
}

/** A page talks only to its own server, so that server's page takes the player over. */
function goToServerOf(client: Client): void {
  // The guest is this server's secret.
  const moved = JSON.stringify({ ...client.seat, guest: undefined });
  forgetSeat(client.seat);
  client.drop();
  location.replace(`${client.url}#${new URLSearchParams({ moved }).toString()}`);
}

function resume(seat: Seat): Promise<Client> {
  if (!mayBePlayingElsewhere()) return keepTrying(seat);
  return comeBack(seat, new SidestepError("in_use", "a tab may be playing"));
}

async function comeBack(seat: Seat, why: unknown): Promise<Client> {
  // Even a server that could not save may recover the room from an earlier moment.
  const hasStopped = hasCode(why, "server_stopped");
  if (hasStopped || (why instanceof SidestepError && isTransient(why))) {
    return keepTrying(seat, explain(why)).catch((error: unknown) => {
      if (!hasStopped || !hasCode(error, "unknown_resume")) throw error;
      throw new SidestepError("unknown_resume", "the server has stopped", { cause: why });
    });
  }
  // An account is the backend's to choose.
  const hasAccount = seat.user_id !== undefined && seat.guest === undefined;
  await offerToGoOn(seat, explain(why), { mayBeAnother: isElsewhere(why) && !hasAccount });
  return keepTrying(seat).catch((error: unknown) => {
    const isTakenOver = isElsewhere(why) && hasCode(error, "unknown_resume");
    if (!isTakenOver || seat.guest === undefined) throw error;
    throw new SidestepError("taken_over", "another join has had this guest's seat");
  });
}

/** Tries for as long as the page is open. With a `problem`, it says so at once. */
async function keepTrying(seat: Seat, problem?: string): Promise<Client> {
  const done = new AbortController();
  const { signal } = done;
  const remind = async (): Promise<never> => {
    if (problem === undefined) await sleep(QUIET_MS, signal);
    for (;;) {
      await offerToGoOn(seat, problem ?? UNREACHABLE, { trying: signal });
      await sleep(QUIET_MS, signal);
    }
  };
  try {
    const trying = Client.resume(homeUrl(), seat, { seconds: Infinity, signal });
    return await Promise.race([trying, remind()]);
  } finally {
    done.abort();
  }
}
