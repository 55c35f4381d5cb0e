import { Client, type JoinRequest, Lobby, type Seat, SidestepError } from "../src/index.js";
import { Stage } from "./draw/stage.js";
import { play } from "./game.js";
import { homeUrl, type Link, readLink, readSeat, roomUrl } from "./link.js";
import { Preview } from "./preview.js";
import { element, sentence } from "./ui/dom.js";
import { Door } from "./ui/door.js";
import { recall, remember } from "./ui/memory.js";

const lobby = new Lobby(homeUrl());
const stage = new Stage(element("world", HTMLCanvasElement));
const preview = new Preview(lobby, stage);
const door = new Door((world) => void preview.show(world.map));

function explain(error: unknown): string {
  if (!(error instanceof SidestepError)) return String(error);
  if (error.code === "left") return "";
  if (error.code === "unauthorized") return "This game gives out seats through its own site.";
  if (error.code === "unknown_resume")
    return "Your seat is gone: you were away too long, or the server restarted. Join again.";
  return sentence(error.message);
}

async function askAtDoor(link: Link, problem: string): Promise<JoinRequest> {
  try {
    const [worlds, rooms] = await Promise.all([lobby.worlds(), lobby.rooms()]);
    door.list(worlds, rooms, link);
    return await door.ask(link, problem);
  } catch (error) {
    return door.ask(link, problem || explain(error));
  }
}

/** Plays until the session ends, and returns what to tell the player about that. */
async function visit(seat: Promise<Seat>, link: Link): Promise<string> {
  try {
    const client = await Client.connect(homeUrl(), await seat);
    door.close();
    preview.stop();
    history.replaceState(null, "", roomUrl(client.seat));
    // Kept only across a reload: a duplicated tab would otherwise take this one's player.
    const keepSeat = () => {
      remember("sessionStorage", `seat ${roomUrl(client.seat).hash}`, client.seat.resume);
    };
    addEventListener("pagehide", keepSeat);
    const ending = await play(client, stage, link);
    removeEventListener("pagehide", keepSeat);
    history.replaceState(null, "", homeUrl());
    return explain(ending);
  } catch (error) {
    // While the address holds an invitation, the door offers no other world.
    if (error instanceof SidestepError && error.code === "unknown_world")
      history.replaceState(null, "", homeUrl());
    return explain(error);
  }
}

/** The seat that the link holds or asks for, or that this tab had before it was reloaded. */
async function seatWithoutAsking({ world, room, name, watch, seat }: Link, kept?: string) {
  if (seat === undefined)
    return lobby.reserve({ world, room, name, spectator: watch, resume: kept });
  history.replaceState(null, "", homeUrl());
  return readSeat(seat);
}

let link = readLink();
let problem = "";
const kept = recall("sessionStorage", `seat ${location.hash}`);
remember("sessionStorage", `seat ${location.hash}`, undefined);
// A link pasted over this page's own changes only the part after the #, which loads nothing.
addEventListener("hashchange", () => location.reload());

if (link.watch || (link.seat ?? link.name ?? kept) !== undefined) {
  problem = await visit(seatWithoutAsking(link, kept), link);
}
for (;;) {
  link = { ...readLink(), debug: link.debug };
  problem = await visit(lobby.reserve(await askAtDoor(link, problem)), link);
}
