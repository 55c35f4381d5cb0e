import type { Button } from "./world/states.js";

/** What the player wants. It holds until it is changed. */
export interface Input {
  /** From -1 (west) to 1. */
  stickX: number;
  /** From -1 (north) to 1. */
  stickY: number;
  /** Those that are down: by name, or as one bit for each. */
  buttons: readonly Button[] | number;
  /** In radians, clockwise from east. Without it, the stick and the facing decide. */
  aim?: number;
}

/** The same, with its buttons as bits. A change makes a new one. */
export type HeldInput = Readonly<Partial<Input> & { buttons: number }>;
