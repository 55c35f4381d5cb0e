import type { Box, Entity, Frame, Hit, World } from "../../src/index.js";

export type ShownHit = Hit & { age: number };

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
  /** What lies over the canvas, in CSS pixels. The player is kept clear of it. */
  covers?: readonly Box[];
  /** The entities as the server last told of them. With these, the debug overlay is drawn. */
  truth?: ReadonlyMap<number, Entity>;
}
