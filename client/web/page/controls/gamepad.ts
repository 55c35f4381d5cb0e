import type { Input } from "../../src/index.js";
import { stickOf } from "./stick.js";

// The standard mapping. Its first twelve buttons keep their numbers as bits.
const BUTTON_COUNT = 12;
const PAD = { north: 12, south: 13, west: 14, east: 15 };
const LEAST_AIM_TILT = 0.5;

/** One reading for each gamepad. Browsers offer them only to secure pages, such as localhost. */
export function readGamepads(): Partial<Input>[] {
  if (!("getGamepads" in navigator)) return [];
  return navigator.getGamepads().flatMap((pad) => (pad ? [readGamepad(pad)] : []));
}

function readGamepad({ axes, buttons }: Gamepad): Partial<Input> {
  const [x = 0, y = 0, aimX = 0, aimY = 0] = axes;
  const held = (button: number) => Number(buttons[button]?.pressed ?? false);
  let bits = 0;
  for (let bit = 0; bit < BUTTON_COUNT; ++bit) bits |= held(bit) << bit;
  return {
    ...stickOf(x + held(PAD.east) - held(PAD.west), y + held(PAD.south) - held(PAD.north)),
    buttons: bits,
    aim: Math.hypot(aimX, aimY) >= LEAST_AIM_TILT ? Math.atan2(aimY, aimX) : undefined,
  };
}
