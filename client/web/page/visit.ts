import { hasCode, isTransient } from "../src/error.js";
import { Client, type Seat, SidestepError } from "../src/index.js";
import { sleep } from "../src/net/timeout.js";
import { homeUrl, roomUrl } from "./link.js";
import { forgetSeat, keepSeat, mayBePlayingElsewhere } from "./seats.js";
import { offerToGoOn } from "./ui/offer.js";
import { explain, UNREACHABLE } from "./ui/words.js";

/** The server has said that it holds the seat no more. Nothing else makes the page forget one. */
const SEAT_IS_GONE = ["unknown_resume", "kicked", "no_space", "room_closed", "room_failed", "left"];
/** How long the page tries in silence before it offers a choice. */
const QUIET_MS = 5000;

/** Resolves with why the client ended. */
type Play = (client: Client) => Promise<SidestepError>;

/** One seat, from its grant until the server refuses it or the player gives it up. */
export class Visit {
  constructor(
    readonly seat: Seat,
    private readonly play: Play,
  ) {}

  /** For a fresh seat. Resolves with why the visit is over. */
  begin(): Promise<SidestepError> {
    return this.#run(Client.connect(homeUrl(), this.seat));
  }

  /** The same, for a seat that this tab had before it was loaded again. */
  resume(): Promise<SidestepError> {
    const doubt = mayBePlayingElsewhere() && new SidestepError("in_use", "a tab may be playing");
    return this.#run(doubt ? this.#comeBack(doubt) : this.#keepTrying());
  }

  async #run(arrival: Promise<Client>): Promise<SidestepError> {
    keepSeat(this.seat);
    history.replaceState(null, "", roomUrl(this.seat));
    for (;;) {
      const why = await arrival.then(this.play).catch((error: unknown) => error);
      if (why instanceof SidestepError && SEAT_IS_GONE.includes(why.code)) {
        forgetSeat(this.seat);
        return why;
      }
      arrival = this.#comeBack(why);
    }
  }

  async #comeBack(why: unknown): Promise<Client> {
    // Even a server that could not save may recover the room from an earlier moment.
    const hasStopped = hasCode(why, "server_stopped");
    if (hasStopped || (why instanceof SidestepError && isTransient(why))) {
      return this.#keepTrying(explain(why)).catch((error: unknown) => {
        if (!hasStopped || !hasCode(error, "unknown_resume")) throw error;
        throw new SidestepError("unknown_resume", "the server has stopped", { cause: why });
      });
    }
    await offerToGoOn(this.seat, explain(why));
    return this.#keepTrying();
  }

  /** Tries for as long as the page is open. With a `problem`, it says so at once. */
  async #keepTrying(problem?: string): Promise<Client> {
    const done = new AbortController();
    const { signal } = done;
    const remind = async (): Promise<never> => {
      if (problem === undefined) await sleep(QUIET_MS, signal);
      for (;;) {
        await offerToGoOn(this.seat, problem ?? UNREACHABLE, signal);
        await sleep(QUIET_MS, signal);
      }
    };
    try {
      const trying = Client.resume(homeUrl(), this.seat, { seconds: Infinity, signal });
      return await Promise.race([trying, remind()]);
    } finally {
      done.abort();
    }
  }
}
