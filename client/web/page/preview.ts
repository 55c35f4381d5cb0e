import { type Planes, World } from "../src/index.js";
import { centreOf } from "./draw/geometry.js";
import type { Stage } from "./draw/stage.js";
import { lobby } from "./link.js";

let shown: { map: string; showing: AbortController } | undefined;

/** Draws the world that is chosen at the door, behind it. */
export async function showPreview(stage: Stage, map: string): Promise<void> {
  if (map === shown?.map) return;
  stopPreview();
  shown = { map, showing: new AbortController() };
  const { signal } = shown.showing;
  // If the map cannot be had, joining will say so. A request left hanging would hold up that one.
  const world = await lobby
    .map(map, { signal })
    .then((bytes) => new World(bytes))
    .catch(() => undefined);
  if (signal.aborted) return;
  if (!world) {
    stopPreview();
    return;
  }
  const level = world.startLevel;
  const point = level.spawns[0] ?? centreOf(level.bounds);
  const floor = level.sectors?.sectors[level.sectors.sectorAt(point) ?? -1]?.floor;
  const elevation = floor ?? level.kindAt(level.cellAt(point))?.floorHeight ?? 0;
  const camera = { ...point, elevation };
  const frame = {
    tick: 0,
    following: 0,
    level,
    camera,
    entities: [],
    planes: new Map<number, Planes>(),
  };
  const draw = () => stage.draw({ world, frame, seconds: 0 });
  addEventListener("resize", draw, { signal });
  draw();
}

export function stopPreview(): void {
  shown?.showing.abort();
  shown = undefined;
}
