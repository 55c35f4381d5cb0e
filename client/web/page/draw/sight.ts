import type { Box, Cell, Entity, Frame, Level, Point, TileKind } from "../../src/index.js";
import { shade } from "./colours.js";
import { along, centreOf, cornersOf, distance } from "./geometry.js";
import type { Drawing } from "./painter.js";
import { aside, fill, rounded } from "./pen.js";
import { cellBeside } from "./tiles/grid.js";

const DEFAULT_LAYER = 1;
/** The step to the neighbour across each side of a cell, in the order of `cornersOf`. */
const SIDES = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
] as const;

export function stopsSight(kind: TileKind | undefined): boolean {
  return kind !== undefined && kind.solid && (kind.layers & DEFAULT_LAYER) !== 0;
}

/** The player, or the one whom a spectator follows. */
export function viewerIn({ self, entities, following }: Frame): Entity | undefined {
  return self ?? entities.find(({ id }) => id === following);
}

/** Darkens the ground that walls and shut doors hide from the viewer, in a flat world. */
export function shadeUnseen({ pen, camera: { sight }, frame }: Drawing): void {
  const viewer = viewerIn(frame);
  if (!viewer) return;
  const { level } = frame;
  const [eye, far] = [centreOf(viewer), 4 * (sight.width + sight.height)];
  const [shadows, ground] = [new Path2D(), rounded(level.bounds)];
  const beyond = (point: Point) => along(eye, point, 1 + far / distance(eye, point));
  // The sides that face away are enough, and their shadows all wind the same way.
  const cast = (outline: Point[], isOuter: (side: number) => boolean = () => true) => {
    outline.forEach((from, side) => {
      const to = outline[(side + 1) % outline.length] ?? from;
      const facesAway = (to.x - from.x) * (eye.y - from.y) > (to.y - from.y) * (eye.x - from.x);
      if (!facesAway || !isOuter(side)) return;
      shadows.moveTo(from.x, from.y);
      for (const { x, y } of [to, beyond(to), beyond(from)]) shadows.lineTo(x, y);
    });
  };
  level.forEachCell(level.cellsUnder(sight), (cell, kind) => {
    if (!stopsSight(kind)) return;
    if (kind.shape > 0) {
      cast(roughOutline(level.solidBoxes(cell)));
      return;
    }
    const box = level.boxOf(cell);
    cast(cornersOf(box), (side) => !isWallBeside(level, cell, side));
    ground.rect(box.x, box.y, box.width, box.height);
  });
  for (const it of frame.entities) if (it.kind.door !== undefined && it.solid) cast(cornersOf(it));
  aside(pen, () => {
    pen.clip(ground, "evenodd");
    fill(pen, shadows, shade(0.3));
  });
}

function isWallBeside(level: Level, cell: Cell, side: number): boolean {
  const [across, down] = SIDES[side] ?? SIDES[0];
  const kind = level.kindAt(cellBeside(cell, across, down));
  return stopsSight(kind) && kind?.shape === 0;
}

/** Clockwise round a few of a shape's stretches, which come row after row. */
function roughOutline(stretches: Box[]): Point[] {
  const last = stretches.length - 1;
  const rows = [0, 0.2, 0.5, 0.8, 1].flatMap((share) => stretches[Math.round(share * last)] ?? []);
  return [...rows.map(({ x, y, width }) => ({ x: x + width, y })), ...rows.reverse()];
}
