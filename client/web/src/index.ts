export { Client, type ClientOptions } from "./client.js";
export { SidestepError } from "./error.js";
export type { ClientEvents, Status } from "./events.js";
export type { Frame } from "./frame.js";
export { Facing, type MoveChain, MoveChain_Move_Outcome as Outcome } from "./generated/game_pb.js";
export { type EntityKind, Heading, type TileKind } from "./generated/world_pb.js";
export type { Box, Point, Size } from "./geometry.js";
export type { Input } from "./input.js";
export type { Conditions } from "./net/delay_line.js";
export {
  type JoinRequest,
  Lobby,
  type RoomListing,
  type Seat,
  type WorldListing,
} from "./net/lobby.js";
export { type Plain, type Properties, readProperties } from "./plain.js";
export type { Stats } from "./stats.js";
export type { Cell, Level } from "./world/level.js";
export type { Entity } from "./world/view.js";
export { type Area, World } from "./world/world.js";
