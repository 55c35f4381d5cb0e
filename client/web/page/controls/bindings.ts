import type { Button, Client, Point } from "../../src/index.js";

/** What one device says. Directions are on the screen. */
export interface Reading {
  stick?: Point;
  buttons: Button[];
  aim?: Point;
}

const DEAD_ZONE = 0.2;
const FULL_TILT = 0.9;

/** A raw tilt, without the slack at its centre and its rim. */
export function stickOf(x: number, y: number): Point {
  const length = Math.hypot(x, y);
  if (length <= DEAD_ZONE) return { x: 0, y: 0 };
  const scale = Math.min((length - DEAD_ZONE) / (FULL_TILT - DEAD_ZONE), 1) / length;
  return { x: x * scale, y: y * scale };
}

export interface Binding {
  name: Button;
  /** By position on the keyboard. */
  keys: string[];
  /** As `MouseEvent.buttons`. */
  mouse?: number;
  /** In the standard mapping. */
  pad: number;
}

/** In the order of hints and touch buttons. docs/play-page.md has the same table. */
export const BINDINGS: Binding[] = [
  { name: "jump", keys: ["Space"], pad: 0 },
  { name: "attack", keys: ["KeyJ"], mouse: 1, pad: 2 },
  { name: "block", keys: ["KeyQ", "KeyK"], mouse: 2, pad: 4 },
  { name: "dodge", keys: ["ShiftLeft", "ShiftRight"], pad: 1 },
  { name: "use", keys: ["KeyE"], pad: 3 },
  { name: "charge", keys: ["KeyR", "KeyU"], pad: 5 },
  { name: "shoot", keys: ["KeyF", "KeyL"], mouse: 4, pad: 7 },
  { name: "glide", keys: ["KeyG"], pad: 6 },
  { name: "wield", keys: ["KeyX"], pad: 11 },
  { name: "sit", keys: ["KeyC"], pad: 10 },
];

/** What is offered where states answer to no button, and so all are the script's. */
const FOR_SCRIPTS: Partial<Record<Button, string>> = { jump: "act", attack: "act 2" };

export function pressedOf(isDown: (binding: Binding) => boolean): Button[] {
  return BINDINGS.filter(isDown).map(({ name }) => name);
}

/** Those that are worth showing to this player. The others work too, for its script. */
export function bindingsOf({ world: { playerButtons }, seat }: Client) {
  if (seat.spectator) return [];
  return BINDINGS.flatMap((binding) => {
    const own = playerButtons.find((name) => name === binding.name);
    const label = playerButtons.length > 0 ? own : FOR_SCRIPTS[binding.name];
    return label === undefined ? [] : [{ ...binding, label }];
  });
}
