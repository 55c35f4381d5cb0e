import type { Box } from "../../src/index.js";
import type { Camera } from "./camera.js";
import { grown, overlap } from "./geometry.js";

const STEPS = 40;
const CLEAR_MS = 120;
/** In CSS pixels: what is kept clear round the player's figure, and above that for their name. */
const CLEARANCE = { around: 6, name: 20 };

/** Follows a number that it is given again and again, about two thirds of the way in each `ms`. */
export function easing(ms: number): (wanted: number) => number {
  let [value, then] = [0, -Infinity];
  return (wanted) => {
    const now = performance.now();
    value = wanted + (value - wanted) * Math.exp((then - now) / ms);
    then = now;
    return value;
  };
}

/**
 * At the edge of a map the camera stops, and the player walks on towards the edge of the screen,
 * where the HUD is. This brings them back towards the middle, until they are clear of it.
 */
export class Clearing {
  readonly #ease = easing(CLEAR_MS);
  #last = { x: NaN, y: NaN, step: 0 };

  /** `own` is where the player's figure is in the picture. */
  choose(cameraAt: (centring: number) => Camera, own: Box, covers: readonly Box[]): Camera {
    const figureAt = (step: number) => {
      const box = grown(cameraAt(step / STEPS).onScreen(own), CLEARANCE.around);
      return { ...box, y: box.y - CLEARANCE.name, height: box.height + CLEARANCE.name };
    };
    const isCovered = (figure: Box) => covers.some((cover) => overlap(cover, figure));
    // The picture stays put for one who stands still, though a line of chat goes.
    const { x, y } = figureAt(0);
    let step = x === this.#last.x && y === this.#last.y ? this.#last.step : 0;
    while (step < STEPS && isCovered(figureAt(step))) ++step;
    this.#last = { x, y, step };
    return cameraAt(this.#ease(step / STEPS));
  }
}
