import type { Box, Cell, Entity, Frame, Hit, Level, World } from "../../src/index.js";
import type { Camera } from "./camera.js";
import type { Sprite } from "./figures/sprites.js";
import type { Pen } from "./pen.js";
import type { Projection } from "./projection.js";
import type { Tracer } from "./tracers.js";

export type ShownHit = Hit & { age: number };
export type ShownTracer = Tracer & { age: number };

/** All that one picture shows. */
export interface Scene {
  world: World;
  frame: Frame;
  /** The clock of animations. */
  seconds: number;
  /** What each entity is saying, by id. */
  speech?: ReadonlyMap<number, { text: string }>;
  /** The hits of the last moments, each with how much of its showing is over, from 0 to 1. */
  hits?: readonly ShownHit[];
  /** The same, of tracers. */
  tracers?: readonly ShownTracer[];
  /** Where the player aims a weapon of the script's, in radians. */
  aim?: number;
  /** Whether walls hide entities. */
  lineOfSight?: boolean;
  /** By id, from 0 to 1. One that is missing is opaque. */
  opacity?: ReadonlyMap<number, number>;
  /** What lies over the canvas, in CSS pixels. The player is kept clear of it. */
  covers?: readonly Box[];
  /** The entities as the server last told of them. With these, the debug overlay is drawn. */
  truth?: ReadonlyMap<number, Entity>;
}

/** A scene while it is being drawn. */
export interface Drawing extends Scene {
  pen: Pen;
  camera: Camera;
  projection: Projection;
  /** By id. */
  sprites: ReadonlyMap<number, Sprite>;
}

/** Draws one level of one kind of world. The pen is always in the picture's units. */
export interface Painter {
  readonly level: Level;
  readonly projection: Projection;
  /** What holds the picture of the whole level. */
  readonly bounds: Box;
  /** CSS pixels for each unit of the picture, where the world's view leaves a choice. */
  readonly zoom: number;

  /** Draws the level, and each sprite at its turn. */
  draw(drawing: Drawing): void;
  /** Draws the level's exact collision data, for the debug view. */
  drawCollision(drawing: Drawing): void;
  tileChanged?(cell: Cell): void;
}
