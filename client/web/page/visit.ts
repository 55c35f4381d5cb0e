import { hasCode, isTransient } from "../src/error.js";
import { Client, type Seat, SidestepError } from "../src/index.js";
import { sleep } from "../src/net/timeout.js";
import { homeUrl, roomUrl } from "./link.js";
import { forgetSeat, keepSeat, mayBePlayingElsewhere } from "./seats.js";
import { offerToGoOn } from "./ui/dialogs.js";
import { explain, UNREACHABLE } from "./ui/words.js";

/** The server has said that it holds the seat no more. Nothing else makes the page forget one. */
const SEAT_IS_GONE = ["unknown_resume", "kicked", "no_space", "room_closed", "room_failed", "left"];
/** How long the page tries in silence before it offers a choice. */
const QUIET_MS = 5000;

/** Resolves with why the client ended. */
type Play = (client: Client) => Promise<SidestepError>;

/**
 * Plays in one seat until the server refuses it or the player gives it up, and resolves with why.
 * A fresh seat is begun. One that this tab had before it was loaded again is resumed.
 */
export async function visit(seat: Seat, how: "begin" | "resume", play: Play) {
  let arrival = how === "begin" ? Client.connect(homeUrl(), seat) : resume(seat);
  keepSeat(seat);
  history.replaceState(null, "", roomUrl(seat));
  for (;;) {
    const why = await arrival.then(play).catch((error: unknown) => error);
    if (why instanceof SidestepError && SEAT_IS_GONE.includes(why.code)) {
      forgetSeat(seat);
      return why;
    }
    arrival = comeBack(seat, why);
  }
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
  await offerToGoOn(seat, explain(why));
  return keepTrying(seat);
}

/** Tries for as long as the page is open. With a `problem`, it says so at once. */
async function keepTrying(seat: Seat, problem?: string): Promise<Client> {
  const done = new AbortController();
  const { signal } = done;
  const remind = async (): Promise<never> => {
    if (problem === undefined) await sleep(QUIET_MS, signal);
    for (;;) {
      await offerToGoOn(seat, problem ?? UNREACHABLE, signal);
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
