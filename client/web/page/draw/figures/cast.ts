import { centreOf } from "../../../src/geometry.js";
import { type Box, type Entity, Facing, type Spot } from "../../../src/index.js";
import type { Painter } from "../painter.js";
import { aside, grown, overlap, type Pen } from "../pen.js";
import { FLAT, type Projection } from "../projection.js";
import type { Scene } from "../scene.js";
import { colourOf, figureOf } from "./entities.js";
import { UNITS } from "./figure.js";

/** A pair of steps for each body's width and a half. */
const STRIDE_RADIANS_PER_WIDTH = 4.2;
/** How much of a hit's showing its target is lit up for. */
const FLASH_AGE = 0.2;

/** The entities that are in sight, and how each is posed. */
export class Cast {
  /** Where each one's figure is in the picture. */
  readonly places = new Map<Entity, Box>();
  #walkers = new Map<number, Spot & { stride: number }>();
  #projection: Projection = FLAT;
  #isSideView = false;
  #scene: Pick<Scene, "seconds" | "hits"> = { seconds: 0 };

  get entities(): Entity[] {
    return [...this.places.keys()];
  }

  /** Call it before each picture. */
  gather(scene: Scene, painter: Painter, sight: Box): void {
    [this.#scene, this.#projection] = [scene, painter.projection];
    this.#isSideView = scene.world.kind === "side-view";
    const near = grown(sight, 2 * scene.frame.level.tile.width);
    this.places.clear();
    for (const entity of scene.frame.entities) {
      const place = painter.place(entity);
      if (overlap(place, near)) this.places.set(entity, place);
    }
    this.#walk();
  }

  /** Draws it to fill each of its own boxes. */
  drawInPlace(pen: Pen, entity: Entity, shadow = "transparent"): void {
    for (const part of entity.boxes) {
      this.draw(pen, entity, { ...part, x: entity.x + part.x, y: entity.y + part.y }, shadow);
    }
  }

  /** Draws it to fill `place`. */
  draw(pen: Pen, entity: Entity, place: Box, shadow = "transparent"): void {
    const figure = figureOf(entity);
    const unit = Math.min(place.width, place.height, figure.largest ?? Infinity) / UNITS;
    const [width, height] = [place.width / unit, place.height / unit];
    const centre = centreOf(place);
    const { seconds, hits = [] } = this.#scene;
    const isStruck = hits.some(
      ({ target, age, outcome }) => target === entity.id && age < FLASH_AGE && outcome === "landed",
    );
    // From the side, one who has not yet turned either way is taken to face east.
    const isUnturned = this.#isSideView && entity.kind.character && entity.facing === Facing.SOUTH;
    const facing = isUnturned ? 0 : ((entity.facing - 2) * Math.PI) / 4;
    aside(pen, () => {
      pen.transform(unit, 0, 0, unit, centre.x, centre.y);
      figure.draw(pen, {
        ...{ entity, seconds, shadow },
        box: { x: -width / 2, y: -height / 2, width, height },
        colour: isStruck ? "#fff0f0" : colourOf(entity),
        stride: this.#walkers.get(entity.id)?.stride ?? 0,
        reach: (entity.width / 2 + (entity.kind.character?.reach ?? 0)) / unit,
        gaze: this.#projection.turn(facing),
        aim: this.#projection.turn(entity.aim === 0 ? facing : entity.aim),
      });
    });
  }

  /** Feet move with the distance covered, and settle when it stops. */
  #walk(): void {
    const walkers = this.entities.map(({ id, x, y, elevation, width, kind, moveState }) => {
      const last = this.#walkers.get(id) ?? { x, y, elevation, stride: 0 };
      const gone = Math.hypot(x - last.x, y - last.y, elevation - last.elevation);
      const isCarried = kind.character && moveState === "stand";
      const step = isCarried ? 0 : (gone / width) * STRIDE_RADIANS_PER_WIDTH;
      const rest = Math.round(last.stride / Math.PI) * Math.PI;
      const stride = last.stride + (step > 0 ? step : (rest - last.stride) / 4);
      return [id, { x, y, elevation, stride }] as const;
    });
    this.#walkers = new Map(walkers);
  }
}
