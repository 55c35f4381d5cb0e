import type { Point } from "../../src/index.js";
import { pressedOf, type Reading } from "./bindings.js";

/** Whoever presses these has no hand on the mouse, or means what they are walking towards. */
const UNAIMED_KEYS = ["KeyJ", "KeyK", "KeyL", "KeyU", "KeyE"];

/** What it returns takes where the player is on screen, in CSS pixels. */
export function watchMouse(surface: HTMLElement, changed: () => void, signal: AbortSignal) {
  let at: Point | undefined;
  let buttons = 0;
  // Pointer events tell of a second button only as a move, so every event is read whole.
  const follow = (event: PointerEvent) => {
    if (event.pointerType !== "mouse") return;
    const isOver = event.type !== "pointerleave";
    at = isOver ? { x: event.clientX, y: event.clientY } : undefined;
    buttons = isOver ? event.buttons : 0;
    changed();
  };
  for (const type of ["pointermove", "pointerdown", "pointerup", "pointerleave"] as const) {
    surface.addEventListener(type, follow, { signal });
  }
  surface.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
  addEventListener("blur", () => (buttons = 0), { signal });
  const yieldAim = ({ code }: KeyboardEvent) => {
    if (UNAIMED_KEYS.includes(code)) at = undefined;
  };
  // While capturing, so that it comes before the press is sent.
  addEventListener("keydown", yieldAim, { signal, capture: true });

  return (player: Point): Reading => ({
    buttons: pressedOf(({ mouse = 0 }) => (buttons & mouse) !== 0),
    aim: at && { x: at.x - player.x, y: at.y - player.y },
  });
}
