import type { Box, Entity, EntityKind } from "../../../src/index.js";
import { byKeyword, colourIn, colourOfPlayer, hueOfName } from "../colours.js";
import { centreOf } from "../geometry.js";
import type { Projection } from "../projection.js";
import { BIRD, CREATURE, DOG, PERSON, PLAYER } from "./creatures.js";
import type { Figure } from "./figure.js";
import * as things from "./things.js";

const NAMED: [string, Figure][] = [
  ["coin gold", things.COIN],
  ["key", things.KEY],
  ["gem crystal", things.GEM],
  ["sign", things.SIGN],
  ["flag", things.FLAG],
  ["ball snowball bullet", things.BALL],
  ["crate box chest", things.CRATE],
  ["door gate", things.DOOR],
  ["npc villager guard sparrer", PERSON],
  ["spring", things.SPRING],
  ["dog", DOG],
  ["bird hen chicken duck", BIRD],
];

/** A figure is a little wider than its box's side, as the box is seen across its corners. */
const GIRTH = 1.15;
/** Of a block that blocks nothing, such as a plate or an open door. */
const PLATE_DEPTH = 0.5;

const byKind = new WeakMap<EntityKind, Figure>();

export function figureOf({ isPlayer, kind, boxes }: Entity): Figure {
  if (boxes.length > 1 && !kind.pushable) return things.TOKEN;
  if (isPlayer) return PLAYER;
  if (kind.plate !== undefined) return things.PLATE;
  if (kind.door !== undefined) return things.DOOR;
  if (kind.platform) return things.PLATFORM;
  if (kind.projectile) return things.SHOT;
  const figure = byKind.get(kind) ?? byKeyword(NAMED, kind.name) ?? byBehaviour(kind);
  byKind.set(kind, figure);
  return figure;
}

function byBehaviour(kind: EntityKind): Figure {
  if (kind.character || kind.wanders || kind.follows || kind.flees) return CREATURE;
  return kind.pushable ? things.CRATE : kind.pickup ? things.GEM : things.TOKEN;
}

export function colourOf(entity: Entity): string {
  const { kind, properties } = entity;
  const chosen = colourIn(properties.color);
  if (chosen) return chosen;
  if (entity.isPlayer) return colourOfPlayer(entity.id);
  // A plate and its door share a channel, and so a colour.
  return (
    figureOf(entity).colour ?? `hsl(${hueOfName(kind.plate ?? kind.door ?? kind.name)} 70% 72%)`
  );
}

/** The boxes that it is made of, where they are in the world. */
export function boxesOf(entity: Entity): Box[] {
  return entity.boxes.map((box) => ({ ...box, x: entity.x + box.x, y: entity.y + box.y }));
}

export function isBlock(entity: Entity): boolean {
  return figureOf(entity).isBlock === true;
}

/** One that is endlessly tall is drawn as tall as it is wide. */
export function depthOf(entity: Entity): number {
  if (isBlock(entity) && !entity.solid && !entity.oneWay) return PLATE_DEPTH;
  return entity.depth > 0 ? entity.depth : Math.min(entity.width, entity.height);
}

/** Where its figure is in the picture. */
export function placeOf(projection: Projection, entity: Entity): Box {
  if (projection.lift === 0) return entity;
  const { elevation } = entity;
  if (isBlock(entity)) return projection.around(entity, elevation, elevation + depthOf(entity));
  const foot = projection.at(centreOf(entity), elevation);
  const width = ((entity.width + entity.height) / 2) * GIRTH;
  const height = entity.kind.character ? Math.max(depthOf(entity) * projection.lift, width) : width;
  return { x: foot.x - width / 2, y: foot.y + width / 8 - height, width, height };
}
