import { clamp, type Spot } from "./geometry.js";
import type { Entity } from "./world/view.js";
import type { WorldKind } from "./world/world.js";

/** In pixels: how near its floor a body must be to count as standing on it. */
export const FOOTING = 1.5;
/** How long one who steps on or off a platform takes to be drawn in its time, or in their own. */
const EASE_MS = 200;
const AIRBORNE = ["jump", "fall"];

interface Ride {
  /** The id of the platform, or of whatever on it the rider stands on. */
  support: number;
  /** How far that is drawn ahead of where it was. */
  lead: Spot;
  /** How much of the lead the rider shares, from 0 to 1. */
  share: number;
}

/** As it was, and as it is drawn. */
interface Support {
  past: Entity;
  shown: Spot;
}

/**
 * Platforms are drawn in the present, since the player may ride them. Others are drawn in the past,
 * and would slide about on a platform, or sink into it, unless they were moved with it.
 */
export class Riders {
  #rides = new Map<number, Ride>();
  #known = new Set<number>();
  #at = 0;

  constructor(private readonly kind: WorldKind) {}

  /** Where to draw those of `past` that are carried. `posed` are drawn from the prediction. */
  place(past: Entity[], posed: ReadonlyMap<number, Spot>, now: number): Map<number, Spot> {
    const step = Math.max(now - this.#at, 0) / EASE_MS;
    const [places, rides] = [new Map<number, Spot>(), new Map<number, Ride>()];
    const carry = (rider: Entity, ride: Ride, isStanding: boolean) => {
      const shown = this.#carried(rider, ride, isStanding);
      rides.set(rider.id, ride);
      places.set(rider.id, shown);
      return shown;
    };

    const supports: Support[] = past.flatMap((entity) => {
      const shown = entity.kind.platform && posed.get(entity.id);
      return shown ? [{ past: entity, shown }] : [];
    });
    const loose = new Set(past.filter(({ kind }) => !kind.platform));
    // It grows as it is walked, since a rider may have others on top.
    for (const { past: support, shown } of supports) {
      for (const rider of loose) {
        const last = this.#rides.get(rider.id);
        const gap = this.#gapAbove(support, rider);
        const isStanding = Math.abs(gap) <= FOOTING;
        const isHopping =
          last?.support === support.id && gap > 0 && AIRBORNE.includes(rider.moveState);
        if (!isStanding && !isHopping) continue;
        loose.delete(rider);
        const share = this.#known.has(rider.id) ? clamp((last?.share ?? 0) + step, 0, 1) : 1;
        const ride = { support: support.id, lead: difference(shown, support), share };
        supports.push({
          past: rider,
          shown: posed.get(rider.id) ?? carry(rider, ride, isStanding),
        });
      }
    }
    for (const rider of loose) {
      const last = this.#rides.get(rider.id);
      if (last && last.share > step) carry(rider, { ...last, share: last.share - step }, false);
    }

    [this.#rides, this.#known, this.#at] = [rides, new Set(past.map(({ id }) => id)), now];
    return places;
  }

  /** From the top of `support` up to the rider's feet; NaN unless one is straight over the other. */
  #gapAbove(support: Entity, rider: Entity): number {
    const isApart = (axis: "x" | "y", side: "width" | "height") =>
      rider[axis] + rider[side] <= support[axis] || support[axis] + support[side] <= rider[axis];
    if (rider.level !== support.level || isApart("x", "width")) return NaN;
    if (this.kind === "side-view") return support.y - rider.y - rider.height;
    // Seen from above there is no up, and platforms carry nobody.
    if (this.kind === "top-down" || isApart("y", "height")) return NaN;
    return rider.elevation - support.elevation - support.depth;
  }

  /** One who stands is raised in full at once, so as never to sink in. */
  #carried(rider: Spot, { lead, share }: Ride, isStanding: boolean): Spot {
    const up = this.kind === "side-view" ? "y" : "elevation";
    const along = (axis: keyof Spot) =>
      rider[axis] + lead[axis] * (isStanding && axis === up ? 1 : share);
    return { x: along("x"), y: along("y"), elevation: along("elevation") };
  }
}

function difference(to: Spot, from: Spot): Spot {
  return { x: to.x - from.x, y: to.y - from.y, elevation: to.elevation - from.elevation };
}
