import { hasCode, isTransient } from "../src/error.js";
import type { JoinRequest, Seat, SidestepError } from "../src/index.js";
import { sleep } from "../src/net/timeout.js";
import { Stage } from "./draw/stage.js";
import { play } from "./game.js";
import { hideOptions, homeUrl, optionsOf, readLink, readSeat } from "./link.js";
import { showPreview, stopPreview } from "./preview.js";
import { reserve } from "./reserve.js";
import { type KeptSeat, keptSeatFor } from "./seats.js";
import { Choices } from "./ui/choices.js";
import { element } from "./ui/dom.js";
import { Door, inventName } from "./ui/door.js";
import { visit } from "./visit.js";

const WATCH_AGAIN = { tries: 5, waitMs: 1000 };

const link = readLink();
hideOptions();
const stage = new Stage(element("world", HTMLCanvasElement));
const door = new Door(new Choices((world) => void showPreview(stage, world.map)));

/** Plays in that seat for as long as it lasts, and returns why it is over. */
async function occupy(first: KeptSeat, how: "begin" | "resume"): Promise<SidestepError> {
  door.close();
  door.preset({ name: first.name, world: first.from ?? first.world });
  stopPreview();
  const { ending, seat } = await visit(first, how, (client) => play(client, stage, link));
  const { world, room, name, guest, spectator } = seat;
  const here = { world, room, spectator, create: !seat.private };
  // Both follow a click, so two tabs never take a player from each other by themselves.
  if (ending.code === "taken_over") return join({ ...here, name, guest });
  if (ending.code === "someone_else") return join({ ...here, name: inventName() }, "new");
  // After any other ending the address would invite them back into a room that is not for them.
  if (ending.code !== "unknown_resume" || seat.from !== undefined)
    history.replaceState(null, "", homeUrl());
  // A spectator has no character to have lost.
  else if (spectator && ending.cause === undefined) return watchAgain(seat, room);
  return ending;
}

async function join(request: JoinRequest, who: "same" | "new" = "same"): Promise<SidestepError> {
  door.preset({ name: request.name, world: readLink().from ?? request.world });
  const options = optionsOf(link, door.password);
  return occupy(await reserve({ ...request, options }, who), "begin");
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
  const { world, room, isCode, name, watch, seat, moved } = link;
  const kept = keptSeatFor(link);
  if (kept?.recording) {
    // In a room of its own it plays from the start, whoever else is watching.
    return watchAgain(kept, `replay-${Math.random().toString(36).slice(2, 8)}`);
  }
  if (seat !== undefined) {
    history.replaceState(null, "", homeUrl());
    return occupy(readSeat(seat), "begin");
  }
  if (moved !== undefined) {
    history.replaceState(null, "", homeUrl());
    return occupy(readSeat(moved), "resume");
  }
  const ending = kept && (await occupy(kept, "resume"));
  const asksToJoin = watch || name !== undefined;
  if (!asksToJoin || (ending && ending.code !== "unknown_resume")) return ending;
  // Once it has played, the seat may have gone to another tab, which a join would displace.
  if (kept?.guest !== undefined && window.sidestep) return ending;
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
