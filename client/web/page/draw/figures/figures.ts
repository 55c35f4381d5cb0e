import { centreOf } from "../../../src/geometry.js";
import { type Box, type Entity, Facing, type Spot } from "../../../src/index.js";
import { grown, overlap } from "../geometry.js";
import { aside, type Pen } from "../pen.js";
import type { Projection } from "../projection.js";
import type { Scene } from "../scene.js";
import { boxesOf, colourOf, figureOf, placeOf } from "./entities.js";
import { UNITS } from "./figure.js";

/** A pair of steps for each body's width and a half. */
const STRIDE_RADIANS_PER_WIDTH = 4.2;
/** How much of a hit's showing its target is lit up for. */
const FLASH_AGE = 0.2;

type Walker = Spot & { stride: number };

/** The entities that are in sight in one picture, and how each is posed. */
export class Figures {
  /** Where each one's figure is in the picture. */
  readonly places = new Map<Entity, Box>();
  private readonly walkers = new Map<number, Walker>();

  /** `last` is that of the picture before. */
  constructor(
    private readonly scene: Scene,
    private readonly projection: Projection,
    sight: Box,
    last?: Figures,
  ) {
    const near = grown(sight, 2 * scene.frame.level.tile.width);
    for (const entity of scene.frame.entities) {
      const place = placeOf(projection, entity);
      if (!overlap(place, near)) continue;
      this.places.set(entity, place);
      this.walkers.set(entity.id, walk(entity, last?.walkers.get(entity.id)));
    }
  }

  /** Draws each to fill its own boxes, as in a world without heights. */
  drawInPlace(pen: Pen, order: (a: Entity, b: Entity) => number, shadow?: string): void {
    for (const entity of [...this.places.keys()].sort(order)) {
      for (const box of boxesOf(entity)) this.draw(pen, entity, box, shadow);
    }
  }

  /** Draws it to fill `place`. */
  draw(pen: Pen, entity: Entity, place: Box, shadow = "transparent"): void {
    const figure = figureOf(entity);
    const unit = Math.min(place.width, place.height, figure.largest ?? Infinity) / UNITS;
    const [width, height] = [place.width / unit, place.height / unit];
    const centre = centreOf(place);
    const { world, seconds, hits = [] } = this.scene;
    const isStruck = hits.some(
      ({ target, age, outcome }) => target === entity.id && age < FLASH_AGE && outcome === "landed",
    );
    // From the side, one who has not yet turned either way is taken to face east.
    const isUnturned =
      world.kind === "side-view" && entity.kind.character && entity.facing === Facing.SOUTH;
    const facing = isUnturned ? 0 : ((entity.facing - 2) * Math.PI) / 4;
    aside(pen, () => {
      pen.transform(unit, 0, 0, unit, centre.x, centre.y);
      figure.draw(pen, {
        ...{ entity, seconds, shadow },
        box: { x: -width / 2, y: -height / 2, width, height },
        colour: isStruck ? "#fff0f0" : colourOf(entity),
        stride: this.walkers.get(entity.id)?.stride ?? 0,
        reach: (entity.width / 2 + (entity.kind.character?.reach ?? 0)) / unit,
        gaze: this.projection.turn(facing),
        aim: this.projection.turn(entity.aim === 0 ? facing : entity.aim),
      });
    });
  }
}

/** Feet move with the distance covered, and settle when it stops. */
function walk(entity: Entity, before: Walker | undefined): Walker {
  const { x, y, elevation, width, kind, moveState } = entity;
  const last = before ?? { x, y, elevation, stride: 0 };
  const gone = Math.hypot(x - last.x, y - last.y, elevation - last.elevation);
  const isCarried = kind.character && moveState === "stand";
  const step = isCarried ? 0 : (gone / width) * STRIDE_RADIANS_PER_WIDTH;
  const rest = Math.round(last.stride / Math.PI) * Math.PI;
  return { x, y, elevation, stride: last.stride + (step > 0 ? step : (rest - last.stride) / 4) };
}
