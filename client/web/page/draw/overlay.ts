import { type Box, type Entity, Heading } from "../../src/index.js";
import type { Camera } from "./camera.js";
import { fill, type Pen, rounded, stroke } from "./pen.js";
import type { Scene } from "./scene.js";

// As in ui/debug.css.
const PREDICTED = "#35f0ff";
const SERVER = "#ff4fa3";
const LIPS = "#ffe14d";

function pathOf(boxes: Box[]): Path2D {
  const path = new Path2D();
  for (const { x, y, width, height } of boxes) path.rect(x, y, width, height);
  return path;
}

function boxesOf(entity: Entity): Box[] {
  return entity.boxes.map((box) => ({ ...box, x: entity.x + box.x, y: entity.y + box.y }));
}

/** The two ends of each edge, along which the entity slips round a corner. */
function lipsOf({ x, y, width, height, kind }: Entity, thickness: number): Box[] {
  const edges = [
    [Heading.NORTH, y - thickness],
    [Heading.SOUTH, y + height],
    [Heading.EAST, x + width],
    [Heading.WEST, x - thickness],
  ] as const;
  return edges.flatMap(([heading, at]) => {
    const [low = 0, high = 0] = kind.lips.slice(heading * 2);
    return heading === Heading.NORTH || heading === Heading.SOUTH
      ? [
          { x, y: at, width: low, height: thickness },
          { x: x + width - high, y: at, width: high, height: thickness },
        ]
      : [
          { x: at, y, width: thickness, height: low },
          { x: at, y: y + height - high, width: thickness, height: high },
        ];
  });
}

/** The exact collision data, over a dimmed picture. */
export function drawOverlay(pen: Pen, camera: Camera, { frame, truth }: Scene): void {
  if (!truth) return;
  const { level, entities, self, predicted } = frame;
  const pixel = camera.density / camera.scale;
  const cells: Box[] = [];
  const solids: Box[] = [];
  level.forEachCell(level.cellsUnder(camera.sight), (cell) => {
    cells.push(level.boxOf(cell));
    solids.push(...level.solidBoxes(cell));
  });
  fill(pen, rounded(camera.sight), "rgb(14 18 30 / 0.45)");
  pen.fillStyle = "rgb(255 255 255 / 0.12)";
  for (const { x, y, width, height } of cells) {
    pen.fillRect(x, y, width, pixel);
    pen.fillRect(x, y, pixel, height);
  }
  fill(pen, pathOf(solids), "rgb(255 90 70 / 0.35)");

  const told = [...truth.values()].filter((it) => it.level === level.index && it.container === 0);
  stroke(pen, pathOf(entities.flatMap(boxesOf)), "#fff", pixel);
  stroke(pen, pathOf(told.flatMap(boxesOf)), SERVER, 2 * pixel);
  if (self && predicted)
    stroke(pen, pathOf(boxesOf({ ...self, ...predicted })), PREDICTED, 2 * pixel);
  fill(pen, pathOf(entities.flatMap((entity) => lipsOf(entity, 3 * pixel))), LIPS);
}
