import type { RoomListing, WorldListing } from "../../src/index.js";

const MOST_ROOMS = 5;

/** One of the choices at the door. */
export interface Destination {
  world: WorldListing;
  /** Without it, the server picks the room. */
  room?: string;
  note: string;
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
  return withFreeSeats(rooms)
    .flatMap(({ name, players, world: named }) => {
      const world = worlds.find((it) => it.name === named);
      return world && players > 0 ? [{ world, room: name, note: `${players} playing` }] : [];
    })
    .slice(0, MOST_ROOMS);
}
