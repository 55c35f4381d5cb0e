import type { SidestepError } from "./error.js";
import type { MoveChain } from "./generated/game_pb.js";
import type { Seat } from "./net/lobby.js";
import type { Plain } from "./plain.js";
import type { PredictedScript } from "./predicted_script.js";
import type { Change } from "./state.js";
import type { Entity } from "./world/entity.js";
import type { Cell, Level } from "./world/level.js";
import type { States } from "./world/states.js";

export type Status = "connected" | "reconnecting" | "moving" | "ended";

/** An attack that has reached its target. */
export interface Hit {
  tick: number;
  /** Entity ids. The attacker is 0 if there was none, or if it has gone. */
  attacker: number;
  target: number;
  outcome: "landed" | "blocked" | "dodged";
  /** The health that the target lost. */
  damage: number;
  killed: boolean;
}

/** What a room tells a client. */
export interface RoomEvents {
  /** `entities` and `self` have moved on to this tick. */
  snapshot: { tick: number };
  /** It came into view, or went out of it. */
  appear: Entity;
  vanish: Entity;
  /** Its move state, action state or stage is not what it `was` in the snapshot before. */
  state: { entity: Entity; was: States };
  /** A table of `client.state`, or the `properties` of an entity in view, has been replaced. */
  change: Change;
  hit: Hit;
  /** A floor or a ceiling has started, turned, paused or stopped. */
  sector: { level: Level; sector: number };
  /** Show both as text, never as markup. `entity` is the speaker's id, or 0 if unseen. */
  chat: { name: string; text: string; entity: number; spectator: boolean };
  /** From the room's script. */
  message: { name: string; value: Plain };
  tiles: { level: Level; cells: Cell[] };
  /** One of this client's messages was not acted on. */
  refusal: { code: string; message: string };
  draining: { secondsLeft: number };
  /** The room has stopped ticking until the server's store is back, or has gone on. */
  pause: { paused: boolean };
  /** Only after `watchMoveChains(true)`. */
  moveChain: MoveChain;
  /** The prediction was wrong. */
  correction: {
    tick: number;
    /** The server had to repeat or drop an input just then. */
    lateInput: boolean;
    /** Which of the player's fields differed. It is "" if it was something around them. */
    difference: string;
  };
  /** The room's predicted script has come, gone, failed or stopped. */
  predictedScript: PredictedScript;
}

export interface ClientEvents extends RoomEvents {
  status: Status;
  /** The player is in another room, so draw everything afresh. That room's events follow. */
  moved: { from: Seat; to: Seat };
  end: SidestepError;
}

export type Tell = <Name extends keyof RoomEvents>(name: Name, event: ClientEvents[Name]) => void;
