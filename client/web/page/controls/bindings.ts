import type { Button, Client, Point } from "../../src/index.js";
import { convention, textIn } from "../state/conventions.js";
import { fieldOf } from "../state/tables.js";
import { cut } from "../ui/describe.js";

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
const WEAPONS: Button[] = ["attack", "shoot"];
const MOST_LABEL = 24;
const RIGHT_TRIGGER = 7;

export function pressedOf(isDown: (binding: Binding) => boolean): Button[] {
  return BINDINGS.filter(isDown).map(({ name }) => name);
}

/** A button that is worth showing to this player. */
export interface Offered extends Binding {
  label: string;
  /** It fires a weapon of the script's. */
  isAimed: boolean;
}

/** Those that the player's states answer to, or that the script has labelled. The others work too. */
export function bindingsOf(client: Client): Offered[] {
  const { world, seat } = client;
  if (seat.spectator) return [];
  const labels = convention(client, "buttons");
  const usual = labels === undefined && world.playerButtons.length === 0 ? FOR_SCRIPTS : {};
  const offered = BINDINGS.flatMap((binding) => {
    const { name } = binding;
    const own = world.playerButtons.find((it) => it === name);
    const given = textIn(fieldOf(labels ?? null, name));
    const label = given ?? own ?? usual[name];
    const isAimed = given !== undefined && own === undefined && WEAPONS.includes(name);
    return label ? [{ ...binding, label: cut(label, MOST_LABEL), isAimed }] : [];
  });
  // The thumb that aims cannot press X too.
  if (offered.some(({ pad }) => pad === RIGHT_TRIGGER)) return offered;
  return offered.map((it) => (it.isAimed ? { ...it, pad: RIGHT_TRIGGER } : it));
}

/** Calls `show` now, and whenever the script changes what is offered. */
export function watchBindings(
  client: Client,
  show: (offered: Offered[]) => void,
  signal: AbortSignal,
): void {
  let shown: string | undefined;
  const update = () => {
    const [offered, was] = [bindingsOf(client), shown];
    shown = JSON.stringify(offered);
    if (shown !== was) show(offered);
  };
  client.on("change", ({ table }) => table !== "entity" && update(), signal);
  update();
}
