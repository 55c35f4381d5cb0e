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
