import type { Box } from "../../src/index.js";
import { overlap } from "./geometry.js";

const STEPS = 40;
/** It goes about two thirds of the way in this time. */
const EASE_MS = 120;

/**
 * At the edge of a map the camera stops, and the player walks on towards the edge of the screen,
 * where the HUD is. This says how far to bring them back to the middle, from 0 to 1.
 */
export class Clearing {
  #share = 0;
  #wanted = 0;
  #last = { x: NaN, y: NaN, at: -Infinity };

  /** `figureAt` gives the player's box on screen for a share. */
  share(figureAt: (share: number) => Box, covers: readonly Box[], now: number): number {
    const isCovered = (figure: Box) => covers.some((cover) => overlap(cover, figure));
    // The picture stays put for one who stands still, though a line of chat goes.
    const { x, y } = figureAt(0);
    const isStill = x === this.#last.x && y === this.#last.y;
    let step = isStill ? this.#wanted : 0;
    while (step < STEPS && isCovered(figureAt(step / STEPS))) ++step;
    this.#wanted = step;

    const lag = (this.#share - step / STEPS) * Math.exp((this.#last.at - now) / EASE_MS);
    this.#last = { x, y, at: now };
    return (this.#share = step / STEPS + lag);
  }
}
