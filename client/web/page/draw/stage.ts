import type { Cell, Level, Point, World, WorldKind } from "../../src/index.js";
import { drawAim } from "./aim.js";
import { Camera } from "./camera.js";
import { placeOf } from "./figures/entities.js";
import { type Sprite, spritesIn } from "./figures/sprites.js";
import { Clearing, easing } from "./follow.js";
import { centreOf, clamp, distance } from "./geometry.js";
import { drawHits } from "./hits.js";
import { isometricPainter } from "./isometric/painter.js";
import { drawLabels } from "./labels.js";
import { drawOverlay } from "./overlay.js";
import type { Painter, Scene } from "./painter.js";
import { aside, type Pen } from "./pen.js";
import { FLAT, type Projection } from "./projection.js";
import { sectorPainter } from "./sectors/painter.js";
import { sideViewPainter } from "./side_view/painter.js";
import { topDownPainter } from "./top_down/painter.js";
import { drawTracers } from "./tracers.js";

const PAINTERS: Record<WorldKind, (level: Level, world: World) => Painter> = {
  "top-down": topDownPainter,
  "side-view": sideViewPainter,
  isometric: isometricPainter,
  sectors: sectorPainter,
};

const BACKDROP = "#161b26";
/** Denser screens look no better, and cost much more. */
const MOST_DENSITY = 2;
const ZOOM = { least: 0.5, most: 4, step: 1.25 };
/** The camera eases after the player's elevation, so that a stair or a jump does not jerk it. */
const CLIMB_MS = 180;
/** In CSS pixels: by how much a click may miss a figure. */
const CLICK_SLACK = 16;

/** The canvas. */
export class Stage {
  /** In CSS pixels: the middle of the player's figure, or of a spectator's view. */
  playerOnScreen: Point = { x: 0, y: 0 };
  readonly #pen: Pen;
  readonly #clearing = new Clearing();
  #painter: Painter | undefined;
  #camera: Camera | undefined;
  #sprites = new Map<number, Sprite>();
  #zoom = 1;
  #climb = easing(CLIMB_MS);

  constructor(readonly canvas: HTMLCanvasElement) {
    const pen = canvas.getContext("2d", { alpha: false });
    if (!pen) throw new Error("this browser cannot draw on a canvas");
    this.#pen = pen;
  }

  /** That of the last picture. */
  get projection(): Projection {
    return this.#painter?.projection ?? FLAT;
  }

  /** The id of the player who was last drawn at a point, which is in CSS pixels. */
  playerAt(point: Point): number | undefined {
    const misses = [...this.#sprites.values()].flatMap(({ entity: { id, isPlayer }, place }) => {
      const box = isPlayer ? this.#camera?.onScreen(place) : undefined;
      return box ? [{ id, by: distance(centreOf(box), point) - box.height / 2 }] : [];
    });
    return misses.filter(({ by }) => by <= CLICK_SLACK).sort((a, b) => a.by - b.by)[0]?.id;
  }

  zoomBy(steps: number): void {
    this.#zoom = clamp(this.#zoom * ZOOM.step ** steps, ZOOM.least, ZOOM.most);
  }

  tilesChanged(level: Level, cells: Cell[]): void {
    if (this.#painter?.level !== level) return;
    for (const cell of cells) this.#painter.tileChanged?.(cell);
  }

  draw(scene: Scene): void {
    const { world, frame, covers = [] } = scene;
    if (this.#painter?.level !== frame.level) {
      this.#painter = PAINTERS[world.kind](frame.level, world);
      this.#climb = easing(CLIMB_MS);
    }
    const [pen, painter, density] = [this.#pen, this.#painter, this.#fitCanvas()];
    const { projection } = painter;
    const focus = projection.at(frame.camera, this.#climb(frame.camera.elevation));
    const own = frame.self && placeOf(projection, frame.self);
    const cameraAt = (centring: number) =>
      new Camera(this.canvas, density, focus, { painter, view: world.view }, this.#zoom, centring);
    const camera = own ? this.#clearing.choose(cameraAt, own, covers) : cameraAt(0);
    this.#camera = camera;
    this.#sprites = spritesIn(scene, projection, camera.sight, this.#sprites);
    const drawing = { ...scene, pen, camera, projection, sprites: this.#sprites };

    pen.resetTransform();
    pen.fillStyle = BACKDROP;
    pen.fillRect(0, 0, this.canvas.width, this.canvas.height);
    pen.setTransform(camera.scale, 0, 0, camera.scale, -camera.origin.x, -camera.origin.y);
    aside(pen, () => painter.draw(drawing));
    drawOverlay(drawing, painter);

    pen.setTransform(density, 0, 0, density, 0, 0);
    drawAim(drawing);
    drawTracers(drawing);
    drawLabels(drawing);
    drawHits(drawing);
    this.playerOnScreen = centreOf(camera.onScreen(own ?? focus));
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
}
