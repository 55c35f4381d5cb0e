import { centreOf } from "../../src/geometry.js";
import type { Entity, EntityKind } from "../../src/index.js";
import { byKeyword, colourOfPlayer, hueOfName } from "./colours.js";
import { BIRD, CREATURE, DOG, PERSON, PLAYER } from "./creatures.js";
import { type Figure, UNITS } from "./figure.js";
import { aside, type Pen } from "./pen.js";
import { BALL, COIN, CRATE, DOOR, GEM, KEY, PLATE, SIGN, TOKEN } from "./things.js";

const NAMED: [string, Figure][] = [
  ["coin gold", COIN],
  ["key", KEY],
  ["gem crystal", GEM],
  ["sign", SIGN],
  ["ball snowball bullet", BALL],
  ["crate box chest", CRATE],
  ["door gate", DOOR],
  ["npc villager guard", PERSON],
  ["dog", DOG],
  ["bird hen chicken duck", BIRD],
];

const byKind = new WeakMap<EntityKind, Figure>();

export function figureOf({ isPlayer, kind }: Entity): Figure {
  if (isPlayer) return PLAYER;
  if (kind.plate !== undefined) return PLATE;
  if (kind.door !== undefined) return DOOR;
  const figure = byKind.get(kind) ?? byKeyword(NAMED, kind.name) ?? byBehaviour(kind);
  byKind.set(kind, figure);
  return figure;
}

function byBehaviour(kind: EntityKind): Figure {
  if (kind.wanders || kind.follows || kind.flees) return CREATURE;
  return kind.pushable ? CRATE : kind.pickup ? GEM : TOKEN;
}

function colourOf(entity: Entity): string {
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

export function drawFigure(pen: Pen, entity: Entity, seconds: number, stride: number): void {
  const figure = entity.boxes.length > 1 && !entity.kind.pushable ? TOKEN : figureOf(entity);
  for (const part of entity.boxes) {
    const unit = Math.min(part.width, part.height) / UNITS;
    const [width, height] = [part.width / unit, part.height / unit];
    const centre = centreOf(part);
    aside(pen, () => {
      pen.transform(unit, 0, 0, unit, entity.x + centre.x, entity.y + centre.y);
      const box = { x: -width / 2, y: -height / 2, width, height };
      figure.draw(pen, { box, entity, colour: colourOf(entity), seconds, stride });
    });
  }
}
