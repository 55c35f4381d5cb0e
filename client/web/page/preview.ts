import { centreOf } from "../src/geometry.js";
import { type Lobby, World } from "../src/index.js";
import type { Stage } from "./draw/stage.js";

/** The world that is chosen at the door, drawn behind it. */
export class Preview {
  #showing = new AbortController();

  constructor(
    private readonly lobby: Lobby,
    private readonly stage: Stage,
  ) {}

  async show(map: string): Promise<void> {
    this.stop();
    const { signal } = (this.#showing = new AbortController());
    // If the map cannot be had, joining will say so.
    const world = await this.lobby
      .map(map)
      .then((bytes) => new World(bytes))
      .catch(() => undefined);
    if (!world || signal.aborted) return;
    const level = world.startLevel;
    const camera = level.spawns[0] ?? centreOf(level.bounds);
    const draw = () =>
      this.stage.draw({ world, frame: { tick: 0, level, camera, entities: [] }, seconds: 0 });
    addEventListener("resize", draw, { signal });
    draw();
  }

  stop(): void {
    this.#showing.abort();
  }
}
