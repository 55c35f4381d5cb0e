import { type Box, type Entity, Heading } from "../../src/index.js";
import type { Camera } from "./camera.js";
import { boxesOf } from "./figures/entities.js";
import { cornersOf } from "./geometry.js";
import type { Painter } from "./painter.js";
import { aside, fill, pathOf, type Pen, polygon, polyline, rounded, stroke } from "./pen.js";
import type { Projection } from "./projection.js";
import type { Scene } from "./scene.js";

// As in ui/debug.css.
const PREDICTED = "#35f0ff";
const SERVER = "#ff4fa3";
const LIPS = "#ffe14d";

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

/** Its boxes on the ground, and where there are heights the edges that rise from them. */
function frameOf(projection: Projection, entities: Entity[]): Path2D {
  const path = new Path2D();
  for (const entity of entities) {
    const [low, high] = [entity.elevation, entity.elevation + entity.depth];
    for (const corners of boxesOf(entity).map(cornersOf)) {
      path.addPath(polygon(corners.map((it) => projection.at(it, low))));
      if (projection.lift === 0) continue;
      path.addPath(polygon(corners.map((it) => projection.at(it, high))));
      for (const it of corners)
        path.addPath(polyline([low, high].map((up) => projection.at(it, up))));
    }
  }
  return path;
}

/** The exact collision data, over a dimmed picture. */
export function drawOverlay(pen: Pen, camera: Camera, painter: Painter, scene: Scene): void {
  const { frame, truth } = scene;
  if (!truth) return;
  const { level, entities, self, predicted } = frame;
  const { projection } = painter;
  const { pixel } = camera;
  fill(pen, rounded(camera.sight), "rgb(14 18 30 / 0.45)");
  aside(pen, () => painter.drawCollision(pen, camera));

  const told = [...truth.values()].filter((it) => it.level === level.index && it.container === 0);
  stroke(pen, frameOf(projection, entities), "#fff", pixel);
  stroke(pen, frameOf(projection, told), SERVER, 2 * pixel);
  if (self && predicted)
    stroke(pen, frameOf(projection, [{ ...self, ...predicted }]), PREDICTED, 2 * pixel);
  for (const entity of entities) {
    aside(pen, () => {
      projection.lay(pen, entity.elevation);
      fill(pen, pathOf(lipsOf(entity, 3 * pixel)), LIPS);
    });
  }
}
