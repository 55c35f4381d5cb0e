import { type Box, type Entity, Facing } from "../../../src/index.js";
import { centreOf, grown, overlap } from "../geometry.js";
import type { Drawing, Scene } from "../painter.js";
import { aside } from "../pen.js";
import type { Projection } from "../projection.js";
import { boxesOf, colourOf, figureOf, placeOf } from "./entities.js";
import { UNITS } from "./figure.js";

/** A pair of steps for each body's width and a half. */
const STRIDE_RADIANS_PER_WIDTH = 4.2;
/** How much of a hit's showing its target is lit up for. */
const FLASH_AGE = 0.2;

/** An entity that is in sight. */
export interface Sprite {
  entity: Entity;
  /** Where its figure is in the picture. */
  place: Box;
  stride: number;
  /** From 0 to 1. */
  opacity: number;
}

/** By id, as are the `last`, which are those of the picture before. */
export function spritesIn(
  { frame: { level, entities }, opacity }: Scene,
  projection: Projection,
  sight: Box,
  last: ReadonlyMap<number, Sprite>,
): Map<number, Sprite> {
  const near = grown(sight, 2 * level.tile.width);
  const sprites = new Map<number, Sprite>();
  for (const entity of entities) {
    const [place, before] = [placeOf(projection, entity), last.get(entity.id)];
    if (!overlap(place, near)) continue;
    const stride = before ? strideOf(entity, before) : 0;
    sprites.set(entity.id, { entity, place, stride, opacity: opacity?.get(entity.id) ?? 1 });
  }
  return sprites;
}

/** Feet move with the distance covered, and settle when it stops. */
function strideOf(entity: Entity, { entity: was, stride }: Sprite): number {
  const gone = Math.hypot(entity.x - was.x, entity.y - was.y, entity.elevation - was.elevation);
  const isCarried = entity.kind.character && entity.moveState === "stand";
  const step = isCarried ? 0 : (gone / entity.width) * STRIDE_RADIANS_PER_WIDTH;
  const rest = Math.round(stride / Math.PI) * Math.PI;
  return stride + (step > 0 ? step : (rest - stride) / 4);
}

type Order = (a: Entity, b: Entity) => number;

/** Draws each to fill its own boxes, as in a world without heights. */
export function drawFlat(drawing: Drawing, order: Order, shadow?: string): void {
  for (const sprite of [...drawing.sprites.values()].sort((a, b) => order(a.entity, b.entity))) {
    for (const place of boxesOf(sprite.entity)) drawSprite(drawing, { ...sprite, place }, shadow);
  }
}

export function drawSprite(drawing: Drawing, sprite: Sprite, shadow = "transparent"): void {
  const { pen, projection, world, seconds, hits = [] } = drawing;
  const { entity, place, stride } = sprite;
  const figure = figureOf(entity);
  const unit = Math.min(place.width, place.height, figure.largest ?? Infinity) / UNITS;
  const [width, height] = [place.width / unit, place.height / unit];
  const centre = centreOf(place);
  const isStruck = hits.some(
    ({ target, age, outcome }) => target === entity.id && age < FLASH_AGE && outcome === "landed",
  );
  // From the side, one who has not yet turned either way is taken to face east.
  const isUnturned =
    world.kind === "side-view" && entity.kind.character && entity.facing === Facing.SOUTH;
  const facing = isUnturned ? 0 : ((entity.facing - 2) * Math.PI) / 4;
  aside(pen, () => {
    pen.globalAlpha *= sprite.opacity;
    pen.transform(unit, 0, 0, unit, centre.x, centre.y);
    figure.draw(pen, {
      ...{ entity, seconds, shadow, stride },
      box: { x: -width / 2, y: -height / 2, width, height },
      colour: isStruck ? "#fff0f0" : colourOf(entity),
      reach: (entity.width / 2 + (entity.kind.character?.reach ?? 0)) / unit,
      gaze: projection.turn(facing),
      aim: projection.turn(entity.aim === 0 ? facing : entity.aim),
    });
  });
}
