import type { Box } from "../../src/index.js";
import { element } from "./dom.js";

// In CSS pixels. Media queries would not do, since the debug panel takes part of the window.
const SHORT = 520;
const LOW = 360;
const NARROW = 480;
const WIDE = 880;

/** Tells the style sheets what shape the picture is. In each, they leave its middle clear. */
export function watchLayout(signal: AbortSignal): void {
  const [canvas, { classList }] = [element("world"), element("hud")];
  const side = element("side");
  const observer = new ResizeObserver(() => {
    const { clientWidth: width, clientHeight: height } = canvas;
    const isShort = height <= SHORT && width > height * 1.05;
    classList.toggle("short", isShort);
    classList.toggle("low", height < LOW);
    classList.toggle("narrow", width <= NARROW);
    classList.toggle("wide", isShort || width >= WIDE);
    classList.toggle("sided", side.clientHeight > 0);
  });
  for (const part of [canvas, side]) observer.observe(part);
  signal.addEventListener("abort", () => observer.disconnect());
}

/** Whether there is space beside the player for a large minimap and open panels. */
export function isSpacious(): boolean {
  const { classList } = element("hud");
  return classList.contains("wide") && !classList.contains("short");
}

/** The parts of the picture that the HUD hides, in CSS pixels. */
export function coveredBoxes(): Box[] {
  return Array.from(document.querySelectorAll(".cover"), (it) => it.getBoundingClientRect()).filter(
    ({ width, height }) => width > 0 && height > 0,
  );
}
