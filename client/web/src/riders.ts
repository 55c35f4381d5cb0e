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
  /** The last frame's past, by id. */
  #before = new Map<number, Entity>();
  /** Whether each entity went along when something last moved under it. */
  readonly #goesAlong = new Map<number, boolean>();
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
    const loose = new Set(past.filter(mayBeLoose));
    // It grows as it is walked, since a rider may have others on top.
    for (const { past: support, shown } of supports) {
      for (const rider of loose) {
        const last = this.#rides.get(rider.id);
        const gap = this.#gapAbove(support, rider);
        const isStanding = Math.abs(gap) <= FOOTING;
        const isHopping =
          last?.support === support.id && gap > 0 && AIRBORNE.includes(rider.moveState);
        if (!isHopping && !(isStanding && this.#isCarried(rider, support))) continue;
        loose.delete(rider);
        const share = this.#before.has(rider.id) ? clamp((last?.share ?? 0) + step, 0, 1) : 1;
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

    [this.#rides, this.#before, this.#at] = [rides, new Map(past.map((it) => [it.id, it])), now];
    for (const id of this.#goesAlong.keys()) if (!this.#before.has(id)) this.#goesAlong.delete(id);
    return places;
  }

  /** Snapshots do not say what is anchored or what falls, so that is told from how a thing moves. */
  #isCarried(rider: Entity, support: Entity): boolean {
    if (!mayStop(support, rider)) return false;
    // One who walks against the platform may well stay in one place.
    if (rider.isPlayer && rider.solid) return true;
    const [own, under] = [this.#travelOf(rider), this.#travelOf(support)];
    if (own && under && !isNil(under)) {
      if (isNil(own)) this.#goesAlong.set(rider.id, false);
      else if (rider.solid || isNil(difference(own, under))) this.#goesAlong.set(rider.id, true);
    }
    return this.#goesAlong.get(rider.id) ?? rider.solid;
  }

  #travelOf(entity: Entity): Spot | undefined {
    const before = this.#before.get(entity.id);
    return before && difference(entity, before);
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

/** As much of `is_loose` in sim/tiles/riders.hpp as a snapshot tells. */
function mayBeLoose({ kind, glideTicks }: Entity): boolean {
  return glideTicks === 0 && !kind.platform && kind.plate === undefined && kind.door === undefined;
}

/** The same, of `is_stopped_by`. */
function mayStop(support: Entity, rider: Entity): boolean {
  const isBlocked = support.solid && (support.layers & ~rider.ignores) !== 0;
  return isBlocked && (rider.solid || support.kind.platform);
}

function isNil({ x, y, elevation }: Spot): boolean {
  return Math.hypot(x, y, elevation) < 1e-6;
}

function difference(to: Spot, from: Spot): Spot {
  return { x: to.x - from.x, y: to.y - from.y, elevation: to.elevation - from.elevation };
}
