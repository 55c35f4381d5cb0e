import { centreOf, clamp } from "../../src/geometry.js";
import type { Box, Cell, Level, Point, World, WorldKind } from "../../src/index.js";
import { Camera } from "./camera.js";
import { Clearing } from "./clearing.js";
import { Figures } from "./figures/figures.js";
import { placeOf } from "./figures/entities.js";
import { drawHits } from "./health.js";
import { IsometricPainter } from "./isometric/painter.js";
import { drawLabels } from "./labels.js";
import { drawOverlay } from "./overlay.js";
import type { Painter } from "./painter.js";
import { aside, type Pen } from "./pen.js";
import { FLAT, type Projection } from "./projection.js";
import type { Scene } from "./scene.js";
import { SectorPainter } from "./sectors/painter.js";
import { SideViewPainter } from "./side_view/painter.js";
import { TopDownPainter } from "./top_down/painter.js";

const PAINTERS: Record<WorldKind, new (level: Level, world: World) => Painter> = {
  "top-down": TopDownPainter,
  "side-view": SideViewPainter,
  isometric: IsometricPainter,
  sectors: SectorPainter,
};

const BACKDROP = "#161b26";
/** Denser screens look no better, and cost much more. */
const MOST_DENSITY = 2;
const ZOOM = { least: 0.5, most: 4, step: 1.25 };
/** The camera goes about two thirds of the way to a new elevation in this time. */
const CLIMB_MS = 180;
/** In CSS pixels: what is kept clear round the player's figure. Their name is above it. */
const CLEARANCE = { above: 26, around: 6 };

/** The canvas. */
export class Stage {
  /** In CSS pixels: the middle of the player's figure, or of a spectator's view. */
  playerOnScreen: Point = { x: 0, y: 0 };
  readonly #pen: Pen;
  readonly #clearing = new Clearing();
  #painter: Painter | undefined;
  #figures: Figures | undefined;
  #zoom = 1;
  #eye: { elevation: number; at: number } | undefined;

  constructor(readonly canvas: HTMLCanvasElement) {
    const pen = canvas.getContext("2d", { alpha: false });
    if (!pen) throw new Error("this browser cannot draw on a canvas");
    this.#pen = pen;
  }

  /** That of the last picture. */
  get projection(): Projection {
    return this.#painter?.projection ?? FLAT;
  }

  zoomBy(steps: number): void {
    this.#zoom = clamp(this.#zoom * ZOOM.step ** steps, ZOOM.least, ZOOM.most);
  }

  tilesChanged(level: Level, cells: Cell[]): void {
    if (this.#painter?.level !== level) return;
    for (const cell of cells) this.#painter.tileChanged?.(cell);
  }

  draw(scene: Scene): void {
    const pen = this.#pen;
    const { world, frame } = scene;
    if (this.#painter?.level !== frame.level) {
      this.#painter = new PAINTERS[world.kind](frame.level, world);
      this.#eye = undefined;
    }
    const painter = this.#painter;
    const focus = painter.projection.at(frame.camera, this.#follow(frame.camera.elevation));
    const own = frame.self && placeOf(painter.projection, frame.self);
    const camera = this.#aim(painter, focus, own, scene);
    const { scale, origin, density } = camera;
    const figures = (this.#figures = new Figures(
      scene,
      painter.projection,
      camera.sight,
      this.#figures,
    ));

    pen.resetTransform();
    pen.fillStyle = BACKDROP;
    pen.fillRect(0, 0, this.canvas.width, this.canvas.height);
    pen.setTransform(scale, 0, 0, scale, -origin.x, -origin.y);
    aside(pen, () => painter.draw(pen, camera, scene, figures));
    drawOverlay(pen, camera, painter, scene);

    pen.setTransform(density, 0, 0, density, 0, 0);
    drawLabels(pen, camera, figures.places, scene);
    drawHits(pen, camera, figures.places, scene.hits ?? []);
    this.playerOnScreen = camera.onScreen(own ? centreOf(own) : focus);
  }

  /** `own` is where the player's figure is in the picture. */
  #aim(painter: Painter, focus: Point, own: Box | undefined, scene: Scene): Camera {
    const { world, covers = [] } = scene;
    const [density, subject] = [this.#fitCanvas(), { painter, view: world.view }];
    const cameraAt = (centring: number) =>
      new Camera(this.canvas, density, focus, subject, this.#zoom, centring);
    if (!own) return cameraAt(0);
    const figureAt = (centring: number) => figureOnScreen(cameraAt(centring), own);
    return cameraAt(this.#clearing.share(figureAt, covers, performance.now()));
  }

  /** Eases after the player's elevation, so that a stair or a jump does not jerk the whole picture. */
  #follow(elevation: number): number {
    const at = performance.now();
    const last = this.#eye ?? { elevation, at };
    const lag = (last.elevation - elevation) * Math.exp((last.at - at) / CLIMB_MS);
    this.#eye = { elevation: elevation + lag, at };
    return this.#eye.elevation;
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

function figureOnScreen(camera: Camera, place: Box): Box {
  const { above, around } = CLEARANCE;
  const { x, y } = camera.onScreen(place);
  const [width, height] = [place.width / camera.pixel, place.height / camera.pixel];
  return {
    x: x - around,
    y: y - above,
    width: width + 2 * around,
    height: height + above + around,
  };
}
