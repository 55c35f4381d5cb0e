import type { Entity, Level, World } from "../../../src/index.js";
import { SHADOW } from "../colours.js";
import { figureOf } from "../figures/entities.js";
import { drawFlat } from "../figures/sprites.js";
import { centreOf, grown } from "../geometry.js";
import type { Painter } from "../painter.js";
import { rounded, stroke } from "../pen.js";
import { Pieces } from "../pieces.js";
import { FLAT } from "../projection.js";
import { shadeUnseen } from "../sight.js";
import { drawGrid, surroundings, zoomFor } from "../tiles/grid.js";
import { Patch } from "../tiles/patch.js";
import { drawTrigger } from "../tiles/triggers.js";
import { paintAreas, placeNames } from "./areas.js";
import { findBushes, paintBushes } from "./bushes.js";
import { baseGround, paintGround } from "./ground.js";
import { paintSolids } from "./solids.js";

const OPACITY_IN_BUSH = 0.55;

export function topDownPainter(level: Level, world: World): Painter {
  const [base, places] = [baseGround(level), placeNames(level, world.areas)];
  const isBush = findBushes(level, world.areas);
  const terrain = new Pieces(grown(level.bounds, level.tile.width), (pen, box) => {
    const patch = new Patch(level, box);
    stroke(pen, rounded(level.bounds), "#2c3449", 10 * patch.unit);
    paintGround(pen, patch, base);
    paintAreas(pen, patch, world.areas, places);
    paintBushes(pen, patch, isBush);
    paintSolids(pen, patch);
  });
  return {
    level,
    projection: FLAT,
    bounds: level.bounds,
    zoom: zoomFor(level),
    draw(drawing) {
      terrain.draw(drawing);
      const inSight = level.cellsUnder(drawing.camera.sight);
      level.forEachCell(inSight, (cell, kind) => drawTrigger(drawing, cell, kind));
      if (drawing.lineOfSight) shadeUnseen(drawing);
      const sprites = new Map(drawing.sprites);
      for (const [id, sprite] of sprites) {
        if (isBush(level.cellAt(centreOf(sprite.entity))))
          sprites.set(id, { ...sprite, opacity: sprite.opacity * OPACITY_IN_BUSH });
      }
      drawFlat({ ...drawing, sprites }, backToFront, SHADOW);
    },
    drawCollision: drawGrid,
    tileChanged: (cell) => terrain.repaint(surroundings(level, cell)),
  };
}

function backToFront(a: Entity, b: Entity): number {
  const stands = (entity: Entity) => Number(!figureOf(entity).isFlat);
  return stands(a) - stands(b) || a.y + a.height - (b.y + b.height) || a.id - b.id;
}
