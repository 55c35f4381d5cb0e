import { damaged } from "../error.js";
import { type Line, Line_Effect, type Sector, type SectorMap } from "../generated/world_pb.js";
import type { Point } from "../geometry.js";

const STRIPS = 256;

/** A level's lines, and its sectors as they are when it starts. `Frame.planes` has them as they are. */
export class Sectors {
  readonly lines: readonly Line[];
  readonly sectors: readonly Sector[];
  /** The sectors that some line can move, each with what that line does. */
  readonly movers = new Map<number, Line_Effect>();
  /** The lines that part two sectors or bound one, by the north-south strips that they cross. */
  readonly #strips: Line[][] = [];
  readonly #west: number;
  readonly #stripWidth: number;

  constructor({ lines, sectors }: SectorMap) {
    if (lines.some(({ front, back }) => Math.max(front, back ?? 0) >= sectors.length)) {
      throw damaged("a line's sector is out of range");
    }
    [this.lines, this.sectors] = [lines, sectors];
    this.#west = lines.reduce((x, { x1, x2 }) => Math.min(x, x1, x2), Infinity);
    const east = lines.reduce((x, { x1, x2 }) => Math.max(x, x1, x2), -Infinity);
    this.#stripWidth = (east - this.#west + 1) / STRIPS;
    for (const line of lines.filter(({ front, back }) => front !== back)) {
      const last = this.#stripAt(Math.max(line.x1, line.x2));
      for (let at = this.#stripAt(Math.min(line.x1, line.x2)); at <= last; ++at)
        (this.#strips[at] ??= []).push(line);
    }
    this.#findMovers();
  }

  /** An index into `sectors`. Undefined outside the map. */
  sectorAt({ x, y }: Point): number | undefined {
    let nearest: { y: number; sector: number | undefined } | undefined;
    // Just off the whole pixel, so that the ray north meets no corner.
    const across = x + 1 / 1024;
    for (const { x1, y1, x2, y2, front, back } of this.#strips[this.#stripAt(across)] ?? []) {
      if (x1 < across === x2 < across) continue;
      const met = y1 + ((y2 - y1) * (across - x1)) / (x2 - x1);
      if (met <= y && met > (nearest?.y ?? -Infinity))
        nearest = { y: met, sector: x2 > x1 ? front : back };
    }
    return nearest?.sector;
  }

  #stripAt(x: number): number {
    return Math.floor((x - this.#west) / this.#stripWidth);
  }

  #findMovers(): void {
    const byTag = new Map<number, Line_Effect>();
    for (const { effect, tag, back } of this.lines) {
      if (![Line_Effect.DOOR, Line_Effect.LIFT, Line_Effect.FLOOR].includes(effect)) continue;
      if (tag !== 0) byTag.set(tag, effect);
      else if (back !== undefined) this.movers.set(back, effect);
    }
    this.sectors.forEach(({ tag }, index) => {
      const effect = byTag.get(tag);
      if (effect !== undefined) this.movers.set(index, effect);
    });
  }
}
