import { pressedOf, type Reading, stickOf } from "./bindings.js";

// The standard mapping.
const PAD = { north: 12, south: 13, west: 14, east: 15 };
const LEAST_AIM_TILT = 0.5;

/** One reading for each gamepad. Browsers offer them only to secure pages, such as localhost. */
export function readGamepads(): Reading[] {
  if (!("getGamepads" in navigator)) return [];
  return navigator.getGamepads().flatMap((pad) => (pad ? [readGamepad(pad)] : []));
}

function readGamepad({ axes, buttons }: Gamepad): Reading {
  const [x = 0, y = 0, aimX = 0, aimY = 0] = axes;
  const held = (button: number) => Number(buttons[button]?.pressed ?? false);
  return {
    stick: stickOf(x + held(PAD.east) - held(PAD.west), y + held(PAD.south) - held(PAD.north)),
    buttons: pressedOf(({ pad }) => held(pad) === 1),
    aim: Math.hypot(aimX, aimY) >= LEAST_AIM_TILT ? { x: aimX, y: aimY } : undefined,
  };
}
