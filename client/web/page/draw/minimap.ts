import type { Box, Client, Entity, Frame, Level } from "../../src/index.js";
import { colourIn, INK } from "./colours.js";
import { colourOf, figureOf } from "./figures/entities.js";
import { FLAG } from "./figures/things.js";
import { centreOf, grown, overlap } from "./geometry.js";
import { fill, outlined, oval, type Pen, stroke } from "./pen.js";
import { drawPlan } from "./plan.js";
import type { Projection } from "./projection.js";
import { viewerIn } from "./sight.js";

/** In CSS pixels: the most that it takes, on a large screen and on a small one. */
const SIZES = { large: { width: 200, height: 150 }, small: { width: 104, height: 84 } };
const DENSITY = 2;
/** In pixels. The server keeps an entity until it is a little way out of the view. */
const VIEW_MARGIN = 64;
/** After a jump, what was left behind is out of the view for a moment too. */
const FAR_FOR_MS = 600;
/** Changed tiles wait this long, since a joiner may be told of some in every tick. */
const REPLAN_MS = 1000;

/** A plan of the level. It appears once the client has an entity beyond its view, and then stays. */
export class Minimap {
  /** By id: since when each has been beyond the view. */
  #farSince = new Map<number, number>();
  /** Those that have been so for long enough, while they last. */
  #marked = new Set<number>();
  #plan: { level: Level; scale: number; image: HTMLCanvasElement; at: number } | undefined;
  #isStale = false;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly client: Client,
    signal: AbortSignal,
  ) {
    canvas.hidden = true;
    client.on("tiles", ({ level }) => (this.#isStale ||= level === this.#plan?.level), signal);
  }

  draw(frame: Frame, projection: Projection, isLarge: boolean, now: number): void {
    const { canvas } = this;
    this.#markFar(frame, now);
    if (canvas.hidden && this.#marked.size === 0) return;
    const pen = canvas.getContext("2d");
    if (!pen) return;
    const bounds = projection.around(frame.level.bounds);
    const most = SIZES[isLarge ? "large" : "small"];
    const scale = Math.min(most.width / bounds.width, most.height / bounds.height) * DENSITY;
    const image = this.#planOf(frame.level, projection, scale, now);
    this.#fit(image);
    pen.resetTransform();
    pen.clearRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(image, 0, 0);

    const viewer = viewerIn(frame);
    const others = frame.entities.filter((it) => it !== viewer && this.#isWorthMarking(it));
    const unit = DENSITY * (isLarge ? 1 : 0.8);
    const moveTo = (box: Box) => {
      const { x, y } = projection.at(centreOf(box));
      pen.setTransform(unit, 0, 0, unit, (x - bounds.x) * scale, (y - bounds.y) * scale);
    };
    for (const entity of others) {
      moveTo(entity);
      drawMark(pen, entity);
    }
    moveTo(viewer ?? { ...frame.camera, width: 0, height: 0 });
    if (viewer) fill(pen, oval(0, 0, 4), colourOf(viewer));
    stroke(pen, oval(0, 0, 4), "#fff", 1.8);
  }

  #isWorthMarking({ id, isPlayer, properties }: Entity): boolean {
    return isPlayer || this.#marked.has(id) || colourIn(properties.color) !== undefined;
  }

  #markFar({ camera, entities }: Frame, now: number): void {
    const { width, height } = this.client.world.view;
    const corner = { x: camera.x - width / 2, y: camera.y - height / 2 };
    const view = grown({ ...corner, width, height }, VIEW_MARGIN);
    const far = entities.filter((it) => !overlap(it, view));
    this.#farSince = new Map(far.map(({ id }) => [id, this.#farSince.get(id) ?? now]));
    for (const [id, since] of this.#farSince) if (now - since >= FAR_FOR_MS) this.#marked.add(id);
    for (const id of this.#marked) if (!this.client.entities.has(id)) this.#marked.delete(id);
  }

  #planOf(level: Level, projection: Projection, scale: number, now: number): HTMLCanvasElement {
    const old = this.#plan;
    const isDue = this.#isStale && now - (old?.at ?? 0) >= REPLAN_MS;
    if (old?.level === level && old.scale === scale && !isDue) return old.image;
    const image = drawPlan(level, this.client.world, projection, scale);
    [this.#plan, this.#isStale] = [{ level, scale, image, at: now }, false];
    return image;
  }

  #fit({ width, height }: HTMLCanvasElement): void {
    const { canvas } = this;
    if (!canvas.hidden && canvas.width === width && canvas.height === height) return;
    Object.assign(canvas, { width, height, hidden: false });
    canvas.style.width = `${width / DENSITY}px`;
  }
}

function drawMark(pen: Pen, entity: Entity): void {
  const colour = colourOf(entity);
  if (figureOf(entity) === FLAG) {
    outlined(pen, "M0 -9l8 3l-8 3z", colour, INK, 1);
    stroke(pen, "M0 1v-10", "#fff", 1.3);
  } else outlined(pen, entity.isPlayer ? oval(0, 0, 3.6) : "M0 -4l4 4l-4 4l-4 -4z", colour, INK, 1);
}
