import type { Button, Point } from "../../src/index.js";
import { element, make } from "../ui/dom.js";
import type { Reading } from "./bindings.js";
import { stickOf } from "./stick.js";

/** In CSS pixels: how far the thumb goes for a full tilt. */
const REACH = 44;

/** A stick that appears wherever a finger lands, and the buttons on screen. */
export class TouchControls {
  readonly #base = element("stick");
  readonly #knob = element("knob");
  #finger: { id: number; origin: Point } | undefined;
  #tilt: Point = { x: 0, y: 0 };
  readonly #down = new Set<Button>();

  constructor(
    surface: HTMLElement,
    offered: { name: Button; label: string }[],
    private readonly changed: () => void,
    signal: AbortSignal,
  ) {
    surface.addEventListener("pointerdown", (event) => this.#land(event), { signal });
    addEventListener("pointermove", (event) => this.#drag(event), { signal });
    addEventListener("pointerup", (event) => this.#lift(event), { signal });
    addEventListener("pointercancel", (event) => this.#lift(event), { signal });
    const buttons = offered.map(({ name, label }) => {
      const button = make("div", "panel", label);
      button.setAttribute("role", "button");
      const set = (isDown: boolean) => () => {
        this.#down[isDown ? "add" : "delete"](name);
        changed();
      };
      button.addEventListener("pointerdown", set(true));
      button.addEventListener("pointerup", set(false));
      button.addEventListener("pointerleave", set(false));
      return button;
    });
    element("buttons").replaceChildren(...buttons);
    this.#base.hidden = true;
  }

  read(): Reading {
    return { ...stickOf(this.#tilt.x, this.#tilt.y), buttons: [...this.#down] };
  }

  #land(event: PointerEvent): void {
    if (event.pointerType === "mouse" || this.#finger) return;
    this.#finger = { id: event.pointerId, origin: { x: event.clientX, y: event.clientY } };
    this.#base.style.translate = `${event.clientX}px ${event.clientY}px`;
    this.#base.hidden = false;
    this.#drag(event);
  }

  #drag(event: PointerEvent): void {
    if (event.pointerId !== this.#finger?.id) return;
    const x = event.clientX - this.#finger.origin.x;
    const y = event.clientY - this.#finger.origin.y;
    const length = Math.max(Math.hypot(x, y), REACH);
    this.#tilt = { x: x / length, y: y / length };
    this.#knob.style.translate = `${this.#tilt.x * REACH}px ${this.#tilt.y * REACH}px`;
    this.changed();
  }

  #lift(event: PointerEvent): void {
    if (event.pointerId !== this.#finger?.id) return;
    this.#finger = undefined;
    this.#tilt = { x: 0, y: 0 };
    this.#base.hidden = true;
    this.changed();
  }
}
