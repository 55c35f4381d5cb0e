import type { SectorChange } from "../generated/game_pb.js";
import { clamp, FIXED_ONE } from "../geometry.js";

/** The heights of a sector, in pixels. */
export interface Planes {
  floor: number;
  ceiling: number;
}

/** What the server said of a sector at one tick. */
interface Report extends Planes {
  tick: number;
  travel?: { plane: keyof Planes; to: number; speed: number };
}

const KEPT_REPORTS = 64;
const inPixels = (fixed: bigint) => Number(fixed) / FIXED_ONE;

/** The floors and ceilings of one level that have moved, now and in the recent past. */
export class PlaneHistory {
  readonly #reports = new Map<number, Report[]>();

  /** `start` is how the map has that sector. */
  add(tick: number, { sector, floor, ceiling, travel }: SectorChange, start: Planes): void {
    const reports = this.#reports.get(sector) ?? [
      { tick: -Infinity, floor: start.floor, ceiling: start.ceiling },
    ];
    reports.push({
      tick,
      floor: inPixels(floor),
      ceiling: inPixels(ceiling),
      travel: travel && {
        plane: travel.ceiling ? "ceiling" : "floor",
        to: inPixels(travel.to),
        speed: Math.abs(inPixels(travel.speed)),
      },
    });
    this.#reports.set(sector, reports.slice(-KEPT_REPORTS));
  }

  /** By sector. `tick` may have a fraction. */
  at(tick: number): Map<number, Planes> {
    const [whole, share] = [Math.floor(tick), tick % 1];
    const planes = new Map<number, Planes>();
    for (const [sector, reports] of this.#reports) {
      const [from, to] = [reckon(reports, whole), reckon(reports, whole + 1)];
      const mixed = (plane: keyof Planes) => from[plane] + (to[plane] - from[plane]) * share;
      planes.set(sector, { floor: mixed("floor"), ceiling: mixed("ceiling") });
    }
    return planes;
  }
}

function reckon(reports: Report[], tick: number): Planes {
  const report = reports.reduce((latest, it) => (it.tick <= tick ? it : latest));
  if (!report.travel) return report;
  const { plane, to, speed } = report.travel;
  const reach = speed * Math.max(tick - report.tick, 0);
  return { ...report, [plane]: clamp(to, report[plane] - reach, report[plane] + reach) };
}
