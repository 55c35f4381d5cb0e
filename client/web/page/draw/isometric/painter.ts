import type { Level } from "../../../src/index.js";
import { COLLISION } from "../colours.js";
import { centreOf, cornersOf, grown, overlap } from "../geometry.js";
import type { Drawing, Painter } from "../painter.js";
import { aside, fill, pathOf, polygon, stroke } from "../pen.js";
import { Pieces } from "../pieces.js";
import { clipBehind } from "../raised/edges.js";
import { drawStanding } from "../raised/standing.js";
import { surroundings, zoomFor } from "../tiles/grid.js";
import { isTrigger } from "../tiles/materials.js";
import { drawTrigger } from "../tiles/triggers.js";
import { Columns, ISOMETRIC } from "./columns.js";
import { paintTerrain } from "./terrain.js";

const SKY = ["#27355c", "#5a76a8"] as const;

export function isometricPainter(level: Level): Painter {
  const columns = new Columns(level);
  const { base, highest } = columns;
  const bounds = grown(ISOMETRIC.around(level.bounds, base, highest), level.tile.width);
  const terrain = new Pieces(bounds, (pen, box) => paintTerrain(pen, columns, box));
  return {
    level,
    projection: ISOMETRIC,
    bounds,
    zoom: zoomFor(level),
    draw(drawing) {
      const { pen, camera } = drawing;
      const { x, y, width, height } = camera.sight;
      const sky = pen.createLinearGradient(0, y, 0, y + height);
      SKY.forEach((colour, at) => sky.addColorStop(at, colour));
      pen.fillStyle = sky;
      pen.fillRect(x, y, width, height);
      terrain.draw(drawing);
      columns.forEachIn(camera.sight, (cell, kind) => {
        if (!isTrigger(kind)) return;
        const [tile, top] = [level.boxOf(cell), Math.max(...columns.topAt(cell))];
        const seen = ISOMETRIC.around(tile, top);
        aside(pen, () => {
          clipBehind(pen, seen, columns.edgesBefore(tile, top, seen));
          ISOMETRIC.lay(pen, top, () => drawTrigger(drawing, cell, kind));
        });
      });
      drawStanding(drawing, columns);
    },
    drawCollision: (drawing) => drawFloors(drawing, columns),
    tileChanged: (cell) =>
      terrain.repaint(ISOMETRIC.around(surroundings(level, cell), base, highest)),
  };
}

function drawFloors({ pen, camera: { sight, pixel } }: Drawing, columns: Columns): void {
  const { level } = columns;
  const grid = new Path2D();
  Object.assign(pen, { font: `${9 * pixel}px system-ui, sans-serif`, textAlign: "center" });
  columns.forEachIn(sight, (cell, kind) => {
    const [tile, floor] = [level.boxOf(cell), columns.floorAt(cell)];
    if (!overlap(sight, ISOMETRIC.around(tile, floor[0]))) return;
    grid.addPath(polygon(cornersOf(tile).map((corner, at) => ISOMETRIC.at(corner, floor[at]))));
    ISOMETRIC.lay(pen, floor[0], () => fill(pen, pathOf(level.solidBoxes(cell)), COLLISION.solid));
    if (kind.solid || floor.every((it) => it === 0)) return;
    const { x, y } = ISOMETRIC.at(centreOf(tile), (floor[0] + floor[2]) / 2);
    pen.fillStyle = COLLISION.floor;
    pen.fillText([...new Set(floor)].sort((a, b) => a - b).join("–"), x, y + 3 * pixel);
  });
  stroke(pen, grid, COLLISION.grid, pixel);
}
