import type { Properties, RoomListing, WorldListing } from "../../src/index.js";
import { describe } from "./describe.js";
import { element, make } from "./dom.js";

const MOST_ROOMS = 5;
/** In characters. */
const MOST_DETAIL = 80;

/** One of the choices at the door. */
export interface Destination {
  world: WorldListing;
  /** Without it, the server picks the room. */
  room?: string;
  note: string;
  /** A room's metadata, in words. */
  detail?: string;
}

/** The fullest first, since that is where the server sends a newcomer. */
function withFreeSeats(rooms: RoomListing[]): RoomListing[] {
  return rooms.filter((it) => it.players < it.max_players).sort((a, b) => b.players - a.players);
}

/** Each world, with the number of players whom one would meet there. */
export function worldsToJoin(worlds: WorldListing[], rooms: RoomListing[]): Destination[] {
  const open = withFreeSeats(rooms).filter((room) => room.matchable);
  return worlds.map((world) => {
    const players = open.find((room) => room.world === world.name)?.players ?? 0;
    const note = world.recording ? "a recording" : players > 0 ? `${players} playing` : world.kind;
    return { world, note };
  });
}

/** The busiest rooms that have a seat free. */
export function roomsToJoin(worlds: WorldListing[], rooms: RoomListing[]): Destination[] {
  return listed(worlds, withFreeSeats(rooms));
}

/** The busiest of those that their scripts have described or locked. Any of them can be watched. */
export function roomsOfNote(worlds: WorldListing[], rooms: RoomListing[]): Destination[] {
  const noted = rooms.filter((it) => it.locked === true || detailOf(it) !== "");
  return listed(
    worlds,
    noted.sort((a, b) => b.players - a.players),
  );
}

function listed(worlds: WorldListing[], rooms: RoomListing[]): Destination[] {
  return rooms
    .flatMap((room) => {
      const world = worlds.find((it) => it.name === room.world);
      const bar = room.locked ? ", locked" : room.players >= room.max_players ? ", full" : "";
      const note = `${room.players} playing${bar}`;
      return world && room.players > 0
        ? [{ world, room: room.name, note, detail: detailOf(room) }]
        : [];
    })
    .slice(0, MOST_ROOMS);
}

function detailOf({ metadata = {} }: RoomListing): string {
  return describe(metadata as Properties, MOST_DETAIL);
}

/** The door's list of places to go. */
export class Choices {
  /** It outlasts the list, which may not have come yet. */
  chosen: { world?: string; room?: string } = {};
  #shown = "";

  /** `highlighted` is called with each world that the player looks at. */
  constructor(private readonly highlighted: (world: WorldListing) => void) {}

  show(destinations: Destination[]): void {
    const { world, room } = this.chosen;
    const inWorld = destinations.filter((it) => it.world.name === world);
    const picked = inWorld.find((it) => it.room === room) ?? inWorld[0] ?? destinations[0];
    if (picked) this.#choose(picked);

    // Rows are made anew only if they must be, since that would take the focus from one of them.
    const list = element("worlds");
    const places = JSON.stringify(destinations.map(({ world, room }) => [world, room]));
    if (places !== this.#shown) list.replaceChildren(...destinations.map((it) => this.#row(it)));
    this.#shown = places;
    destinations.forEach((it, at) => {
      Object.assign(list.querySelectorAll("input").item(at), { checked: it === picked });
      list.querySelectorAll("small").item(at).textContent = it.note;
      list.querySelectorAll(".detail").item(at).textContent = it.detail ?? "";
    });
  }

  #row(destination: Destination): HTMLElement {
    const radio = Object.assign(make("input", ""), { type: "radio", name: "world" });
    radio.addEventListener("change", () => this.#choose(destination));
    const name = make("bdi", "", destination.room ?? destination.world.name);
    const words = make("span", "", name, make("bdi", "detail"));
    return make("label", "world", radio, words, make("small", ""));
  }

  #choose({ world, room }: Destination): void {
    this.chosen = { world: world.name, room };
    this.highlighted(world);
  }
}
