export { Client, type ClientOptions } from "./client.js";
export { SidestepError } from "./error.js";
export type { ClientEvents, Hit, Status } from "./events.js";
export type { Frame, Planes } from "./frame.js";
export { Facing, type MoveChain, MoveChain_Move_Outcome as Outcome } from "./generated/game_pb.js";
export {
  type EntityKind,
  Heading,
  type Line,
  Line_Effect as LineEffect,
  Line_Trigger as LineTrigger,
  type Sector,
  type TileKind,
} from "./generated/world_pb.js";
export type { Box, Point, Size, Spot } from "./geometry.js";
export type { Input } from "./input.js";
export type { Conditions } from "./net/delay_line.js";
export {
  type JoinRequest,
  Lobby,
  type RoomListing,
  type Seat,
  type ServerInfo,
  type WorldListing,
} from "./net/lobby.js";
export { type Plain, type Properties, readProperties } from "./plain.js";
export type { PredictedScript } from "./predicted_script.js";
export type { Change, Key, State } from "./state.js";
export type { Stats } from "./stats.js";
export type { Entity } from "./world/entity.js";
export type { Cell, Level } from "./world/level.js";
export type { Sectors } from "./world/sectors.js";
export type { ActionState, Button, MoveState, Stage, States } from "./world/states.js";
export { type Area, World, type WorldKind } from "./world/world.js";
