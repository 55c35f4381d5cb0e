import { type Binding, pressedOf, type Reading, stickOf } from "./bindings.js";

// The standard mapping.
const PAD = { north: 12, south: 13, west: 14, east: 15 };
/** Start and Back. */
const MENU_BUTTONS = [9, 8];
const LEAST_AIM_TILT = 0.5;

/** Browsers offer them only to secure pages, such as localhost. */
export function gamepads(): Gamepad[] {
  return "getGamepads" in navigator ? navigator.getGamepads().flatMap((pad) => pad ?? []) : [];
}

/** 0 while Start is down, 1 while Back is, and otherwise -1. */
export function heldMenuButton(): number {
  return MENU_BUTTONS.findIndex((at) => gamepads().some(({ buttons }) => buttons[at]?.pressed));
}

/** Each of `offered` answers to its own button too. */
export function readGamepad({ axes, buttons }: Gamepad, offered: Binding[]): Reading {
  const [x = 0, y = 0, aimX = 0, aimY = 0] = axes;
  const held = (button: number) => Number(buttons[button]?.pressed ?? false);
  const isDown = ({ pad }: Binding) => held(pad) === 1;
  return {
    stick: stickOf(x + held(PAD.east) - held(PAD.west), y + held(PAD.south) - held(PAD.north)),
    buttons: [...pressedOf(isDown), ...offered.filter(isDown).map(({ name }) => name)],
    aim: Math.hypot(aimX, aimY) >= LEAST_AIM_TILT ? { x: aimX, y: aimY } : undefined,
  };
}
