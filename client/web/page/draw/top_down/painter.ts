import type { Box, Cell, Entity, Level, World } from "../../../src/index.js";
import type { Camera } from "../camera.js";
import { SHADOW } from "../colours.js";
import type { Figures } from "../figures/figures.js";
import { figureOf } from "../figures/entities.js";
import { grown } from "../geometry.js";
import type { Painter } from "../painter.js";
import { type Pen, rounded, stroke } from "../pen.js";
import { Pieces } from "../pieces.js";
import { FLAT } from "../projection.js";
import type { Scene } from "../scene.js";
import { drawGrid, surroundings, zoomFor } from "../tiles/grid.js";
import { Patch } from "../tiles/patch.js";
import { drawTrigger } from "../tiles/triggers.js";
import { paintAreas, placeAreas } from "./areas.js";
import { baseGround, paintGround } from "./ground.js";
import { paintSolids } from "./solids.js";

export class TopDownPainter implements Painter {
  readonly projection = FLAT;
  readonly bounds: Box;
  readonly zoom: number;
  readonly #terrain: Pieces;

  constructor(
    readonly level: Level,
    world: World,
  ) {
    this.bounds = level.bounds;
    this.zoom = zoomFor(level);
    const [base, areas] = [baseGround(level), placeAreas(level, world.areas)];
    this.#terrain = new Pieces(grown(level.bounds, level.tile.width), (pen, box) => {
      const patch = new Patch(level, box);
      stroke(pen, rounded(level.bounds), "#2c3449", 10 * patch.unit);
      paintGround(pen, patch, base);
      paintAreas(pen, patch, areas);
      paintSolids(pen, patch);
    });
  }

  draw(pen: Pen, camera: Camera, scene: Scene, figures: Figures): void {
    this.#terrain.draw(pen, camera);
    const inSight = this.level.cellsUnder(camera.sight);
    this.level.forEachCell(inSight, (cell, kind) => drawTrigger(pen, cell, kind, scene));
    figures.drawInPlace(pen, backToFront, SHADOW);
  }

  drawCollision(pen: Pen, camera: Camera): void {
    drawGrid(pen, camera, this.level);
  }

  tileChanged(cell: Cell): void {
    this.#terrain.repaint(surroundings(this.level, cell));
  }
}

function backToFront(a: Entity, b: Entity): number {
  const stands = (entity: Entity) => Number(!figureOf(entity).isFlat);
  return stands(a) - stands(b) || a.y + a.height - (b.y + b.height) || a.id - b.id;
}
