import type { Entity, Frame, World } from "../../src/index.js";

/** All that one picture shows. */
export interface Scene {
  world: World;
  frame: Frame;
  /** The clock of animations. */
  seconds: number;
  /** What each entity is saying, by id. */
  speech?: ReadonlyMap<number, { text: string }>;
  /** The entities as the server last told of them. With these, the debug overlay is drawn. */
  truth?: ReadonlyMap<number, Entity>;
}
