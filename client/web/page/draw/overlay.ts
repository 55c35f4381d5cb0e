import { type Box, type Entity, Heading } from "../../src/index.js";
import { boxesOf } from "./figures/entities.js";
import { cornersOf } from "./geometry.js";
import type { Drawing, Painter } from "./painter.js";
import { aside, fill, joined, pathOf, polygon, rounded, stroke } from "./pen.js";
import type { Projection } from "./projection.js";

/** The debug panel lists these. */
export const LEGEND = { predicted: "#35f0ff", server: "#ff4fa3", lips: "#ffe14d" };

/** The two ends of each edge, along which the entity slips round a corner. */
function lipsOf({ x, y, width, height, kind }: Entity, thickness: number): Box[] {
  const lip = (heading: Heading, end: 0 | 1) => kind.lips[heading * 2 + end] ?? 0;
  const across = (edge: Heading, top: number) => [
    { x, y: top, width: lip(edge, 0), height: thickness },
    { x: x + width - lip(edge, 1), y: top, width: lip(edge, 1), height: thickness },
  ];
  const down = (edge: Heading, left: number) => [
    { x: left, y, width: thickness, height: lip(edge, 0) },
    { x: left, y: y + height - lip(edge, 1), width: thickness, height: lip(edge, 1) },
  ];
  return [
    ...across(Heading.NORTH, y - thickness),
    ...across(Heading.SOUTH, y + height),
    ...down(Heading.EAST, x + width),
    ...down(Heading.WEST, x - thickness),
  ];
}

/** Its boxes on the ground, and where there are heights the edges that rise from them. */
function frameOf(projection: Projection, entity: Entity): Path2D[] {
  const [low, high] = [entity.elevation, entity.elevation + entity.depth];
  return boxesOf(entity).flatMap((box) => {
    const ring = (up: number) => polygon(cornersOf(box).map((it) => projection.at(it, up)));
    if (projection.lift === 0) return [ring(low)];
    return [ring(low), ring(high), ...cornersOf(box).map((it) => projection.post(it, low, high))];
  });
}

/** The exact collision data, over a dimmed picture. */
export function drawOverlay(drawing: Drawing, painter: Painter): void {
  const { pen, camera, projection, frame, truth } = drawing;
  if (!truth) return;
  const { level, entities, self, predicted } = frame;
  const { pixel } = camera;
  fill(pen, rounded(camera.sight), "rgb(14 18 30 / 0.45)");
  aside(pen, () => painter.drawCollision(drawing));

  const frames = (all: Entity[]) => joined(all.flatMap((it) => frameOf(projection, it)));
  const told = [...truth.values()].filter((it) => it.level === level.index && it.container === 0);
  stroke(pen, frames(entities), "#fff", pixel);
  stroke(pen, frames(told), LEGEND.server, 2 * pixel);
  if (self && predicted)
    stroke(pen, frames([{ ...self, ...predicted }]), LEGEND.predicted, 2 * pixel);
  for (const entity of entities) {
    const lips = pathOf(lipsOf(entity, 3 * pixel));
    projection.lay(pen, entity.elevation, () => fill(pen, lips, LEGEND.lips));
  }
}
