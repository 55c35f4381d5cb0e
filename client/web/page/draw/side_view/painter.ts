import type { Box, Cell, Entity, Level } from "../../../src/index.js";
import type { Camera } from "../camera.js";
import { COLLISION } from "../colours.js";
import type { Figures } from "../figures/figures.js";
import { figureOf } from "../figures/entities.js";
import type { Painter } from "../painter.js";
import { fill, pathOf, type Pen, rounded } from "../pen.js";
import { Pieces } from "../pieces.js";
import { FLAT } from "../projection.js";
import type { Scene } from "../scene.js";
import { drawGrid, surroundings, zoomFor } from "../tiles/grid.js";
import { Patch } from "../tiles/patch.js";
import { drawTrigger } from "../tiles/triggers.js";
import { drawBackdrop } from "./backdrop.js";
import { oneWayTopOf, paintFittings, paintHazards } from "./fittings.js";
import { paintRock } from "./rock.js";
import { waterIn } from "./water.js";

/** Nearer than from above, since there is less in sight that matters. */
const CLOSENESS = 1.2;

export class SideViewPainter implements Painter {
  readonly projection = FLAT;
  readonly bounds: Box;
  readonly zoom: number;
  readonly #terrain: Pieces;

  constructor(readonly level: Level) {
    this.bounds = level.bounds;
    this.zoom = zoomFor(level) * CLOSENESS;
    this.#terrain = new Pieces(level.bounds, (pen, box) => {
      const patch = new Patch(level, box);
      paintFittings(pen, patch);
      paintHazards(pen, patch);
      paintRock(pen, patch);
    });
  }

  draw(pen: Pen, camera: Camera, scene: Scene, figures: Figures): void {
    const { level } = this;
    const water = waterIn(level, camera.sight, scene.seconds);
    drawBackdrop(pen, camera.sight, level);
    water.drawBehind(pen);
    this.#terrain.draw(pen, camera);
    level.forEachCell(level.cellsUnder(camera.sight), (cell, kind) => {
      // A tile that is only not to be entered from above is drawn as a plank.
      if (kind.behaviour.case || oneWayTopOf(kind) === undefined)
        drawTrigger(pen, cell, kind, scene);
    });
    const rank = (it: Entity) =>
      Number(!figureOf(it).isFlat) + Number(it.isPlayer) + Number(it === scene.frame.self);
    figures.drawInPlace(pen, (a, b) => rank(a) - rank(b) || a.id - b.id);
    water.drawBefore(pen);
  }

  drawCollision(pen: Pen, camera: Camera): void {
    const { level } = this;
    drawGrid(pen, camera, level);
    level.forEachCell(level.cellsUnder(camera.sight), (cell, kind) => {
      const [box, top] = [level.boxOf(cell), oneWayTopOf(kind)];
      if (kind.ladder) fill(pen, rounded(box), "rgb(255 225 77 / 0.2)");
      if (kind.water) fill(pen, rounded(box), "rgb(80 170 255 / 0.25)");
      if (kind.oneWayShape) fill(pen, pathOf(level.slopeBoxes(cell)), COLLISION.floor);
      else if (top !== undefined)
        fill(pen, pathOf([{ ...box, y: box.y + top, height: 2 * camera.pixel }]), COLLISION.floor);
    });
  }

  tileChanged(cell: Cell): void {
    this.#terrain.repaint(surroundings(this.level, cell));
  }
}
