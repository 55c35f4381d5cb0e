import { clamp } from "../../src/geometry.js";
import type { Cell, Entity, Level, Point } from "../../src/index.js";
import { Camera } from "./camera.js";
import { drawFigure, figureOf } from "./entities.js";
import { drawLabels } from "./labels.js";
import { drawOverlay } from "./overlay.js";
import { grown, overlap, type Pen } from "./pen.js";
import type { Scene } from "./scene.js";
import { Terrain } from "./terrain.js";
import { drawTriggers } from "./triggers.js";

const BACKDROP = "#161b26";
/** Denser screens look no better, and cost much more. */
const MOST_DENSITY = 2;
const ZOOM = { least: 0.5, most: 4, step: 1.25 };
/** A pair of steps for each body's width and a half. */
const STRIDE_RADIANS_PER_WIDTH = 4.2;

/** The canvas. */
export class Stage {
  readonly #pen: Pen;
  #terrain: Terrain | undefined;
  #zoom = 1;
  #walkers = new Map<number, Point & { stride: number }>();

  constructor(readonly canvas: HTMLCanvasElement) {
    const pen = canvas.getContext("2d", { alpha: false });
    if (!pen) throw new Error("this browser cannot draw on a canvas");
    this.#pen = pen;
  }

  zoomBy(steps: number): void {
    this.#zoom = clamp(this.#zoom * ZOOM.step ** steps, ZOOM.least, ZOOM.most);
  }

  tilesChanged(level: Level, cells: Cell[]): void {
    if (this.#terrain?.level !== level) return;
    for (const cell of cells) this.#terrain.repaint(cell);
  }

  draw(scene: Scene): Camera {
    const pen = this.#pen;
    const { world, frame } = scene;
    const { level } = frame;
    const camera = new Camera(
      this.canvas,
      this.#fitCanvas(),
      frame.camera,
      { view: world.view, tile: level.tile, bounds: level.bounds },
      this.#zoom,
    );
    const { scale, origin, density, sight } = camera;
    if (this.#terrain?.level !== level || this.#terrain.scale !== scale) {
      this.#terrain = new Terrain(level, scale, world.areas);
    }

    pen.resetTransform();
    pen.fillStyle = BACKDROP;
    pen.fillRect(0, 0, this.canvas.width, this.canvas.height);
    this.#terrain.draw(pen, camera);

    pen.setTransform(scale, 0, 0, scale, -origin.x, -origin.y);
    drawTriggers(pen, camera, scene);
    const near = grown(sight, 2 * level.tile.width);
    const entities = frame.entities.filter((entity) => overlap(entity, near)).sort(backToFront);
    this.#walk(entities);
    for (const entity of entities) {
      drawFigure(pen, entity, scene.seconds, this.#walkers.get(entity.id)?.stride ?? 0);
    }
    drawOverlay(pen, camera, scene);

    pen.setTransform(density, 0, 0, density, 0, 0);
    drawLabels(pen, camera, entities, scene);
    return camera;
  }

  /** Returns the canvas pixels for each CSS pixel. */
  #fitCanvas(): number {
    const { canvas } = this;
    const density = Math.min(devicePixelRatio, MOST_DENSITY);
    const width = Math.max(Math.round(canvas.clientWidth * density), 1);
    const height = Math.max(Math.round(canvas.clientHeight * density), 1);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    return density;
  }

  /** Feet move with the distance covered, and settle when it stops. */
  #walk(entities: Entity[]): void {
    const walkers = entities.map(({ id, x, y, width }) => {
      const last = this.#walkers.get(id) ?? { x, y, stride: 0 };
      const step = (Math.hypot(x - last.x, y - last.y) / width) * STRIDE_RADIANS_PER_WIDTH;
      const rest = Math.round(last.stride / Math.PI) * Math.PI;
      return [
        id,
        { x, y, stride: last.stride + (step > 0 ? step : (rest - last.stride) / 4) },
      ] as const;
    });
    this.#walkers = new Map(walkers);
  }
}

function backToFront(a: Entity, b: Entity): number {
  const stands = (entity: Entity) => Number(!figureOf(entity).isFlat);
  return stands(a) - stands(b) || a.y + a.height - (b.y + b.height) || a.id - b.id;
}
