import { Stage as WireStage } from "../generated/game_pb.js";

/** The built-in names, or one that a game has added. */
type OrAdded<Name extends string> = Name | (string & Record<never, never>);

export type MoveState = OrAdded<
  "stand" | "run" | "sit" | "fall" | "glide" | "wall_slide" | "swim" | "climb" | "jump"
>;
export type ActionState = OrAdded<
  "idle" | "wield" | "block" | "attack" | "charge" | "shoot" | "roll" | "stunned"
>;
export type Button = OrAdded<
  "jump" | "attack" | "block" | "dodge" | "use" | "wield" | "sit" | "charge" | "shoot" | "glide"
>;
/** How far an ability has got. */
export type Stage = "none" | "build_up" | "action" | "recovery";

export interface States {
  readonly moveState: MoveState;
  readonly actionState: ActionState;
  readonly stage: Stage;
}

/** A world's names for its states' numbers. */
export interface StateNames {
  readonly moveStates: readonly MoveState[];
  readonly actionStates: readonly ActionState[];
}

const STAGES: Partial<Record<number, Stage>> = {
  [WireStage.BUILD_UP]: "build_up",
  [WireStage.ACTION]: "action",
  [WireStage.RECOVERY]: "recovery",
};

export function nameStates(names: StateNames, move: number, action: number, stage: number): States {
  return {
    moveState: names.moveStates[move] ?? "stand",
    actionState: names.actionStates[action] ?? "idle",
    stage: STAGES[stage] ?? "none",
  };
}
