import type { Entity, Level } from "../../../src/index.js";
import { COLLISION } from "../colours.js";
import { figureOf } from "../figures/entities.js";
import { drawFlat } from "../figures/sprites.js";
import type { Drawing, Painter } from "../painter.js";
import { fill, pathOf, rounded } from "../pen.js";
import { Pieces } from "../pieces.js";
import { FLAT } from "../projection.js";
import { drawGrid, surroundings, zoomFor } from "../tiles/grid.js";
import { Patch } from "../tiles/patch.js";
import { drawTrigger } from "../tiles/triggers.js";
import { drawBackdrop } from "./backdrop.js";
import { oneWayTopOf, paintFittings, paintHazards } from "./fittings.js";
import { paintRock } from "./rock.js";
import { waterIn } from "./water.js";

/** Nearer than from above, since there is less in sight that matters. */
const CLOSENESS = 1.2;

export function sideViewPainter(level: Level): Painter {
  const terrain = new Pieces(level.bounds, (pen, box) => {
    const patch = new Patch(level, box);
    paintFittings(pen, patch);
    paintHazards(pen, patch);
    paintRock(pen, patch);
  });
  return {
    level,
    projection: FLAT,
    bounds: level.bounds,
    zoom: zoomFor(level) * CLOSENESS,
    draw(drawing) {
      const { pen, camera, frame, seconds } = drawing;
      const water = waterIn(level, camera.sight, seconds);
      drawBackdrop(pen, camera.sight, level);
      water.drawBehind(pen);
      terrain.draw(drawing);
      level.forEachCell(level.cellsUnder(camera.sight), (cell, kind) => {
        // A tile that is only not to be entered from above is drawn as a plank.
        if (kind.behaviour.case || oneWayTopOf(kind) === undefined)
          drawTrigger(drawing, cell, kind);
      });
      const rank = (it: Entity) =>
        Number(!figureOf(it).isFlat) + Number(it.isPlayer) + Number(it === frame.self);
      drawFlat(drawing, (a, b) => rank(a) - rank(b) || a.id - b.id);
      water.drawBefore(pen);
    },
    drawCollision,
    tileChanged: (cell) => terrain.repaint(surroundings(level, cell)),
  };
}

function drawCollision(drawing: Drawing): void {
  const { pen, camera } = drawing;
  const { level } = drawing.frame;
  drawGrid(drawing);
  level.forEachCell(level.cellsUnder(camera.sight), (cell, kind) => {
    const [box, top] = [level.boxOf(cell), oneWayTopOf(kind)];
    if (kind.ladder) fill(pen, rounded(box), "rgb(255 225 77 / 0.2)");
    if (kind.water) fill(pen, rounded(box), "rgb(80 170 255 / 0.25)");
    if (kind.oneWayShape) fill(pen, pathOf(level.slopeBoxes(cell)), COLLISION.floor);
    else if (top !== undefined)
      fill(pen, pathOf([{ ...box, y: box.y + top, height: 2 * camera.pixel }]), COLLISION.floor);
  });
}
