import { clamp } from "./geometry.js";
import type { Button } from "./world/states.js";

const FULL_TILT = 127;
export const FULL_TURN = 65536;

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

/** The same in the wire's whole numbers. */
export type WireInput = Readonly<Record<keyof Input, number>>;

/** On the wire 0 is no aim, so due east is the next number. */
function wireAim(aim: number | undefined): number {
  if (aim === undefined || !Number.isFinite(aim)) return 0;
  return Math.round((aim / (2 * Math.PI)) * FULL_TURN) & (FULL_TURN - 1) || 1;
}

/** Keeps what is held, and what was pressed so briefly that no tick would have seen it. */
export class HeldInput {
  #held: WireInput = { stickX: 0, stickY: 0, buttons: 0, aim: 0 };
  #taken = this.#held;
  #tap: WireInput | undefined;
  #pressed = 0;

  /** Returns whether the change is one that the player will be watching for. */
  set({ stickX = 0, stickY = 0, buttons = 0, aim }: Partial<WireInput>): boolean {
    const tilt = (value: number) => Math.round(clamp(value, -1, 1) * FULL_TILT) | 0;
    const pressed = buttons & ~this.#held.buttons;
    const held = (this.#held = {
      stickX: tilt(stickX),
      stickY: tilt(stickY),
      buttons: buttons >>> 0,
      aim: wireAim(aim),
    });
    if (isTilted(held) && !isTilted(this.#taken)) this.#tap = held;
    this.#pressed |= pressed;
    const turned = (axis: "stickX" | "stickY") =>
      Math.sign(held[axis]) !== Math.sign(this.#taken[axis]);
    return pressed !== 0 || (isTilted(held) && (turned("stickX") || turned("stickY")));
  }

  /** Whether the next tick's input leaves the stick and the buttons alone. */
  get isIdle(): boolean {
    return !isTilted(this.#held) && !this.#tap && (this.#held.buttons | this.#pressed) === 0;
  }

  /** One tick's input. */
  take(): WireInput {
    const { stickX, stickY } = isTilted(this.#held) ? this.#held : (this.#tap ?? this.#held);
    // A button that was let go and pressed again must be seen up for a tick, or it is no new press.
    const again = this.#pressed & this.#taken.buttons;
    const buttons = ((this.#held.buttons | this.#pressed) & ~again) >>> 0;
    this.#tap = undefined;
    this.#pressed = again;
    return (this.#taken = { stickX, stickY, buttons, aim: this.#held.aim });
  }
}

function isTilted(input: WireInput): boolean {
  return input.stickX !== 0 || input.stickY !== 0;
}
