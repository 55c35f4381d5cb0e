import type { Button, Point } from "../../src/index.js";
import { element, make } from "../ui/dom.js";
import { stickOf } from "./bindings.js";

/** In CSS pixels: how far the thumb goes for a full tilt. */
const REACH = 44;

/** A stick that appears wherever a finger lands. */
export function watchStick(surface: HTMLElement, changed: () => void, signal: AbortSignal) {
  const [base, knob] = [element("stick"), element("knob")];
  let finger: { id: number; origin: Point } | undefined;
  let tilt: Point = { x: 0, y: 0 };
  const land = (event: PointerEvent) => {
    if (event.pointerType === "mouse" || finger) return;
    finger = { id: event.pointerId, origin: { x: event.clientX, y: event.clientY } };
    base.style.translate = `${event.clientX}px ${event.clientY}px`;
    base.hidden = false;
    drag(event);
  };
  const drag = (event: PointerEvent) => {
    if (event.pointerId !== finger?.id) return;
    const x = event.clientX - finger.origin.x;
    const y = event.clientY - finger.origin.y;
    const length = Math.max(Math.hypot(x, y), REACH);
    tilt = { x: x / length, y: y / length };
    knob.style.translate = `${tilt.x * REACH}px ${tilt.y * REACH}px`;
    changed();
  };
  const lift = (event: PointerEvent) => {
    if (event.pointerId !== finger?.id) return;
    finger = undefined;
    tilt = { x: 0, y: 0 };
    base.hidden = true;
    changed();
  };
  surface.addEventListener("pointerdown", land, { signal });
  addEventListener("pointermove", drag, { signal });
  addEventListener("pointerup", lift, { signal });
  addEventListener("pointercancel", lift, { signal });
  base.hidden = true;
  return () => stickOf(tilt.x, tilt.y);
}

/** Puts buttons on screen. Returns the set of those that are down, which it keeps up to date. */
export function showButtons(offered: { name: Button; label: string }[], changed: () => void) {
  const down = new Set<Button>();
  const buttons = offered.map(({ name, label }) => {
    const button = make("div", "panel", label);
    button.setAttribute("role", "button");
    const set = (isDown: boolean) => () => {
      down[isDown ? "add" : "delete"](name);
      changed();
    };
    button.addEventListener("pointerdown", set(true));
    button.addEventListener("pointerup", set(false));
    button.addEventListener("pointerleave", set(false));
    return button;
  });
  element("buttons").replaceChildren(...buttons);
  return down;
}
