import type { Box, Cell, Level } from "../../src/index.js";
import type { Camera } from "./camera.js";
import type { Figures } from "./figures/figures.js";
import type { Pen } from "./pen.js";
import type { Projection } from "./projection.js";
import type { Scene } from "./scene.js";

/** Draws one level of one kind of world. The pen is always in the picture's units. */
export interface Painter {
  readonly level: Level;
  readonly projection: Projection;
  /** What holds the picture of the whole level. */
  readonly bounds: Box;
  /** CSS pixels for each unit of the picture, where the world's view leaves a choice. */
  readonly zoom: number;

  /** Draws the level, and has `figures` draw each entity at its turn. */
  draw(pen: Pen, camera: Camera, scene: Scene, figures: Figures): void;
  /** Draws the level's exact collision data, for the debug view. */
  drawCollision(pen: Pen, camera: Camera): void;
  tileChanged?(cell: Cell): void;
}
