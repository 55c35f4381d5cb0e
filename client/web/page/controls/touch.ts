import type { Button, Point } from "../../src/index.js";
import { element, make } from "../ui/dom.js";
import { type Offered, type Reading, stickOf } from "./bindings.js";

/** In CSS pixels: how far the thumb goes for a full tilt. */
const REACH = 44;
/** A shorter drag from a weapon's button is a tap. */
const LEAST_AIM = 12;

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

/** Puts buttons on screen. What it returns tells what they say. */
export function showButtons(offered: Offered[], changed: () => void): () => Reading {
  const down = new Set<Button>();
  let aim: Point | undefined;
  const buttons = offered.map(({ name, label, isAimed }) => {
    const button = make("div", isAimed ? "panel aimed" : "panel", label);
    button.setAttribute("role", "button");
    const set = (isDown: boolean) => {
      down[isDown ? "add" : "delete"](name);
      changed();
    };
    const point = (way: Point | undefined) => {
      aim = way;
      changed();
    };
    if (isAimed) watchTrigger(button, point, set);
    else watchButton(button, set);
    return button;
  });
  element("buttons").replaceChildren(...buttons);
  return () => ({ buttons: [...down], aim });
}

function watchButton(button: HTMLElement, set: (isDown: boolean) => void): void {
  button.addEventListener("pointerdown", () => set(true));
  button.addEventListener("pointerup", () => set(false));
  button.addEventListener("pointerleave", () => set(false));
}

/** A drag from it aims, and letting go fires. So a tap fires the way that the player aims already. */
function watchTrigger(
  button: HTMLElement,
  point: (way: Point | undefined) => void,
  set: (isDown: boolean) => void,
): void {
  let origin: Point | undefined;
  const end = () => {
    origin = undefined;
    button.style.translate = "";
    point(undefined);
  };
  button.addEventListener("pointerdown", ({ pointerId, clientX: x, clientY: y }) => {
    origin = { x, y };
    button.setPointerCapture(pointerId);
  });
  button.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!origin) return;
    const way = { x: clientX - origin.x, y: clientY - origin.y };
    const length = Math.hypot(way.x, way.y);
    const share = Math.min(LEAST_AIM / length, 1);
    button.style.translate = `${way.x * share}px ${way.y * share}px`;
    if (length >= LEAST_AIM) point(way);
  });
  button.addEventListener("pointerup", () => {
    set(true);
    set(false);
    end();
  });
  button.addEventListener("pointercancel", end);
}
