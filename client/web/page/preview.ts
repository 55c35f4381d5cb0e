import { type Lobby, type Planes, World } from "../src/index.js";
import { centreOf } from "./draw/geometry.js";
import type { Stage } from "./draw/stage.js";

/** The world that is chosen at the door, drawn behind it. */
export class Preview {
  #showing = new AbortController();
  #map: string | undefined;

  constructor(
    private readonly lobby: Lobby,
    private readonly stage: Stage,
  ) {}

  async show(map: string): Promise<void> {
    if (map === this.#map) return;
    this.stop();
    this.#map = map;
    const { signal } = (this.#showing = new AbortController());
    // If the map cannot be had, joining will say so. A request left hanging would hold up that one.
    const world = await this.lobby
      .map(map, { signal })
      .then((bytes) => new World(bytes))
      .catch(() => undefined);
    if (signal.aborted) return;
    if (!world) {
      this.stop();
      return;
    }
    const level = world.startLevel;
    const point = level.spawns[0] ?? centreOf(level.bounds);
    const floor = level.sectors?.sectors[level.sectors.sectorAt(point) ?? -1]?.floor;
    const elevation = floor ?? level.kindAt(level.cellAt(point))?.floorHeight ?? 0;
    const camera = { ...point, elevation };
    const frame = { tick: 0, level, camera, entities: [], planes: new Map<number, Planes>() };
    const draw = () => this.stage.draw({ world, frame, seconds: 0 });
    addEventListener("resize", draw, { signal });
    draw();
  }

  stop(): void {
    this.#showing.abort();
    this.#map = undefined;
  }
}
