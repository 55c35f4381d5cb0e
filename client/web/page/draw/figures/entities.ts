import type { Entity, EntityKind } from "../../../src/index.js";
import { byKeyword, colourOfPlayer, hueOfName } from "../colours.js";
import { BIRD, CREATURE, DOG, PERSON, PLAYER } from "./creatures.js";
import type { Figure } from "./figure.js";
import {
  BALL,
  COIN,
  CRATE,
  DOOR,
  GEM,
  KEY,
  PLATE,
  PLATFORM,
  SHOT,
  SIGN,
  SPRING,
  TOKEN,
} from "./things.js";

const NAMED: [string, Figure][] = [
  ["coin gold", COIN],
  ["key", KEY],
  ["gem crystal", GEM],
  ["sign", SIGN],
  ["ball snowball bullet", BALL],
  ["crate box chest", CRATE],
  ["door gate", DOOR],
  ["npc villager guard sparrer", PERSON],
  ["spring", SPRING],
  ["dog", DOG],
  ["bird hen chicken duck", BIRD],
];

const byKind = new WeakMap<EntityKind, Figure>();

export function figureOf({ isPlayer, kind, boxes }: Entity): Figure {
  if (boxes.length > 1 && !kind.pushable) return TOKEN;
  if (isPlayer) return PLAYER;
  if (kind.plate !== undefined) return PLATE;
  if (kind.door !== undefined) return DOOR;
  if (kind.platform) return PLATFORM;
  if (kind.projectile) return SHOT;
  const figure = byKind.get(kind) ?? byKeyword(NAMED, kind.name) ?? byBehaviour(kind);
  byKind.set(kind, figure);
  return figure;
}

function byBehaviour(kind: EntityKind): Figure {
  if (kind.character || kind.wanders || kind.follows || kind.flees) return CREATURE;
  return kind.pushable ? CRATE : kind.pickup ? GEM : TOKEN;
}

export function colourOf(entity: Entity): string {
  const { kind, properties } = entity;
  // Only a name or a hex colour, since this also goes into a style.
  if (typeof properties.color === "string" && /^#?\w+$/.test(properties.color)) {
    if (CSS.supports("color", properties.color)) return properties.color;
  }
  if (entity.isPlayer) return colourOfPlayer(entity.id);
  // A plate and its door share a channel, and so a colour.
  return (
    figureOf(entity).colour ?? `hsl(${hueOfName(kind.plate ?? kind.door ?? kind.name)} 70% 72%)`
  );
}
