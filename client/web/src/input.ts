import { clamp } from "./geometry.js";

const FULL_TILT = 127;
const FULL_TURN = 65536;

/** What the player wants. It holds until it is changed. */
export interface Input {
  /** From -1 (west) to 1. */
  stickX: number;
  /** From -1 (north) to 1. */
  stickY: number;
  /** One bit for each button that is down. */
  buttons: number;
  /** In radians, clockwise from east. */
  aim: number;
}

/** The same in the wire's whole numbers. */
export type WireInput = Readonly<Input>;

/** Keeps what is held, and what was pressed so briefly that no tick would have seen it. */
export class HeldInput {
  #held: WireInput = { stickX: 0, stickY: 0, buttons: 0, aim: 0 };
  #taken = this.#held;
  #tap: WireInput | undefined;
  #pressed = 0;

  /** Returns whether the change is one that the player will be watching for. */
  set({ stickX = 0, stickY = 0, buttons = 0, aim = 0 }: Partial<Input>): boolean {
    const tilt = (value: number) => Math.round(clamp(value, -1, 1) * FULL_TILT) | 0;
    const held = (this.#held = {
      stickX: tilt(stickX),
      stickY: tilt(stickY),
      buttons: buttons >>> 0,
      aim: Math.round((aim / (2 * Math.PI)) * FULL_TURN) & (FULL_TURN - 1),
    });
    if (isTilted(held) && !isTilted(this.#taken)) this.#tap = held;
    const pressed = held.buttons & ~this.#taken.buttons;
    this.#pressed |= pressed;
    const turned = (axis: "stickX" | "stickY") =>
      Math.sign(held[axis]) !== Math.sign(this.#taken[axis]);
    return pressed !== 0 || (isTilted(held) && (turned("stickX") || turned("stickY")));
  }

  /** Whether the next tick's input leaves the stick alone. */
  get isIdle(): boolean {
    return !isTilted(this.#held) && !this.#tap;
  }

  /** One tick's input. */
  take(): WireInput {
    const { stickX, stickY } = isTilted(this.#held) ? this.#held : (this.#tap ?? this.#held);
    const buttons = (this.#held.buttons | this.#pressed) >>> 0;
    this.#tap = undefined;
    this.#pressed = 0;
    return (this.#taken = { stickX, stickY, buttons, aim: this.#held.aim });
  }
}

function isTilted(input: WireInput): boolean {
  return input.stickX !== 0 || input.stickY !== 0;
}
