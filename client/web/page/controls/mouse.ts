import type { Point } from "../../src/index.js";
import { pressedOf, type Reading } from "./bindings.js";

/** Whoever presses these has no hand on the mouse, or means what they are walking towards. */
const UNAIMED_KEYS = ["KeyJ", "KeyK", "KeyL", "KeyU", "KeyE"];

export class Mouse {
  #at: Point | undefined;
  #buttons = 0;

  constructor(surface: HTMLElement, changed: () => void, signal: AbortSignal) {
    // Pointer events tell of a second button only as a move, so every event is read whole.
    const follow = (event: PointerEvent) => {
      if (event.pointerType !== "mouse") return;
      const isOver = event.type !== "pointerleave";
      this.#at = isOver ? { x: event.clientX, y: event.clientY } : undefined;
      this.#buttons = isOver ? event.buttons : 0;
      changed();
    };
    for (const type of ["pointermove", "pointerdown", "pointerup", "pointerleave"] as const) {
      surface.addEventListener(type, follow, { signal });
    }
    surface.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
    addEventListener("blur", () => (this.#buttons = 0), { signal });
    const yieldAim = ({ code }: KeyboardEvent) => {
      if (UNAIMED_KEYS.includes(code)) this.#at = undefined;
    };
    // While capturing, so that it comes before the press is sent.
    addEventListener("keydown", yieldAim, { signal, capture: true });
  }

  /** `player` is where the player is on screen, in CSS pixels. */
  read(player: Point): Reading {
    return {
      buttons: pressedOf(({ mouse = 0 }) => (this.#buttons & mouse) !== 0),
      aim: this.#at && { x: this.#at.x - player.x, y: this.#at.y - player.y },
    };
  }
}
