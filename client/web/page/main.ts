import { hasCode, isTransient } from "../src/error.js";
import type { JoinRequest, Seat, SidestepError } from "../src/index.js";
import { sleep } from "../src/net/timeout.js";
import { Stage } from "./draw/stage.js";
import { play } from "./game.js";
import { hideOptions, homeUrl, lobby, optionsOf, readLink, readSeat } from "./link.js";
import { showPreview, stopPreview } from "./preview.js";
import { keptSeatFor } from "./seats.js";
import { Choices } from "./ui/choices.js";
import { element } from "./ui/dom.js";
import { Door } from "./ui/door.js";
import { visit } from "./visit.js";

const WATCH_AGAIN = { tries: 5, waitMs: 1000 };

const link = readLink();
hideOptions();
const stage = new Stage(element("world", HTMLCanvasElement));
const door = new Door(new Choices((world) => void showPreview(stage, world.map)));

/** Plays in that seat for as long as it lasts, and returns why it is over. */
async function occupy(seat: Seat, how: "begin" | "resume"): Promise<SidestepError> {
  door.close();
  door.preset(seat);
  stopPreview();
  const ending = await visit(seat, how, (client) => play(client, stage, link));
  // After any other ending the address would invite them back into a room that is not for them.
  if (ending.code !== "unknown_resume") history.replaceState(null, "", homeUrl());
  // A spectator has no character to have lost.
  else if (seat.spectator && ending.cause === undefined) return watchAgain(seat, seat.room);
  return ending;
}

async function join(request: JoinRequest): Promise<SidestepError> {
  door.preset({ name: request.name, world: request.world });
  const options = optionsOf(link, door.password);
  return occupy(await lobby.reserve({ ...request, options }), "begin");
}

/** The viewer has not asked for this seat, so one failed request must not send them to the form. */
async function watchAgain(seat: Seat, room: string): Promise<SidestepError> {
  const { world, name } = seat;
  for (let tries = 1; ; ++tries) {
    try {
      return await join({ world, room, name, spectator: true, create: !seat.private });
    } catch (error) {
      if (tries === WATCH_AGAIN.tries || !isTransient(error)) throw error;
    }
    await sleep(WATCH_AGAIN.waitMs);
  }
}

/** Takes the seat that this tab had, or that the link holds or asks for, if there is one. */
async function enterWithoutAsking(): Promise<SidestepError | undefined> {
  const { world, room, isCode, name, watch, seat } = link;
  const kept = keptSeatFor(link);
  if (kept?.recording) {
    // In a room of its own it plays from the start, whoever else is watching.
    return watchAgain(kept, `replay-${Math.random().toString(36).slice(2, 8)}`);
  }
  if (seat !== undefined) {
    history.replaceState(null, "", homeUrl());
    return occupy(readSeat(seat), "begin");
  }
  const ending = kept && (await occupy(kept, "resume"));
  const asksToJoin = watch || name !== undefined;
  if (!asksToJoin || (ending && ending.code !== "unknown_resume")) return ending;
  return join({ world, room, name, spectator: watch, create: !isCode });
}

/** Why a stay is over. The console has it as the server put it, for whoever makes the game. */
async function outcomeOf(stay: Promise<unknown>): Promise<unknown> {
  const why = await stay.catch((error: unknown) => error);
  if (why !== undefined) console.info(why);
  // An invitation to a world or a private room that is gone can never work.
  if (hasCode(why, "unknown_world") || hasCode(why, "unknown_room"))
    history.replaceState(null, "", homeUrl());
  return why;
}

// A link pasted over this page's own changes only the part after the #, which loads nothing.
addEventListener("hashchange", () => location.reload());

let why = await outcomeOf(enterWithoutAsking());
for (;;) why = await outcomeOf(join(await door.ask(readLink(), why)));
