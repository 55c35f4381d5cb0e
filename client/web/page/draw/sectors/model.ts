import type { Box, Entity, Frame, Planes, Point, Sectors } from "../../../src/index.js";
import { along, centreOf, cornersOf, distance, grown } from "../geometry.js";
import type { Edge } from "../raised/edges.js";
import type { Relief } from "../raised/standing.js";
import { SECTOR_VIEW } from "./look.js";
import type { Segment } from "./loops.js";

/** Something level: a floor, or the top of a wall. */
export interface Cap {
  /** On the ground, to be filled even-odd. */
  path: Path2D;
  ground: Box;
  colour: string;
  isPaved?: boolean;
  /** Undefined while there is nothing to draw. */
  elevation(): number | undefined;
}

/** Something upright, which is seen from its right. It is nothing while `high` is not above `low`. */
export interface Face extends Segment {
  colour: string;
  style: "masonry" | "slats" | "door" | "fence";
  /** Whether it parts one floor from another. */
  isLedge?: boolean;
  /** The colour of a switch in its middle. */
  mark?: string;
  low(): number;
  high(): number;
}

/** A face, with where its ends are in the picture at an elevation of 0. */
export interface Panel {
  face: Face;
  start: Point;
  end: Point;
}

/** A panel, with its heights at one moment. */
export type Wall = Panel & { low: number; high: number };

/** 1 if its face is towards the eye, -1 if its back is, and 0 if it is seen edge on. */
export function aspectOf({ start, end }: Panel): number {
  return Math.abs(end.x - start.x) < 0.01 ? 0 : Math.sign(end.x - start.x);
}

/** In the picture's units. Elevation does not move anything across, so strips never go stale. */
const STRIP = 96;
/** Faces are sorted by their middles, which is right only among short ones. */
const LONGEST_PANEL = 64;
/** No real level has a line long enough to need more. */
const MOST_PANELS = 256;

/** Caps and faces, kept by the upright strips of the picture that they lie in. */
export class Model implements Relief {
  /** As they were last painted. */
  planes: Frame["planes"] = new Map();
  /** By sector. */
  readonly floors = new Map<number, Cap>();
  readonly #strips = new Map<number, { caps: Cap[]; panels: Panel[] }>();

  /** `bounds` holds the whole picture of it. */
  constructor(
    readonly map: Sectors,
    private readonly bounds: Box,
  ) {}

  planesOf(sector: number): Planes {
    return this.planes.get(sector) ?? this.map.sectors[sector] ?? { floor: 0, ceiling: 0 };
  }

  addCap(cap: Cap, sector?: number): void {
    if (sector !== undefined) this.floors.set(sector, cap);
    const { x, width } = SECTOR_VIEW.around(cap.ground);
    for (const strip of this.#stripsBetween(x, x + width)) strip.caps.push(cap);
  }

  addFace(face: Face): void {
    const { from, to } = face;
    const count = Math.min(Math.ceil(distance(from, to) / LONGEST_PANEL), MOST_PANELS);
    const joint = (at: number) => SECTOR_VIEW.at(along(from, to, at / count));
    for (let at = 0; at < count; ++at) {
      const [start, end] = [joint(at), joint(at + 1)];
      const part = at === count >> 1 || !face.mark ? face : { ...face, mark: undefined };
      const panel = { face: part, start, end };
      for (const strip of this.#stripsBetween(Math.min(start.x, end.x), Math.max(start.x, end.x)))
        strip.panels.push(panel);
    }
  }

  /** Those that may show in a box of the picture, with their elevations. */
  capsIn(box: Box): { cap: Cap; elevation: number }[] {
    const caps = new Set(this.#stripsBetween(box.x, box.x + box.width).flatMap((it) => it.caps));
    return [...caps].flatMap((cap) => {
      const elevation = cap.elevation();
      if (elevation === undefined) return [];
      const { x, y, width, height } = cap.ground;
      const top = SECTOR_VIEW.at({ x, y }, elevation);
      const bottom = SECTOR_VIEW.at({ x: x + width, y: y + height }, elevation);
      return top.y < box.y + box.height && bottom.y > box.y ? [{ cap, elevation }] : [];
    });
  }

  /** Those that reach into a box of the picture, with their heights. `matters` is asked first. */
  panelsIn(box: Box, matters: (panel: Panel) => boolean = () => true): Wall[] {
    const found = new Map<Panel, Wall>();
    for (const { panels } of this.#stripsBetween(box.x, box.x + box.width)) {
      for (const panel of panels) {
        if (!matters(panel)) continue;
        const { face, start, end } = panel;
        const high = face.high();
        if (Math.min(start.y, end.y) - high * SECTOR_VIEW.lift > box.y + box.height) continue;
        const low = face.low();
        if (high <= low || Math.max(start.y, end.y) - low * SECTOR_VIEW.lift < box.y) continue;
        if (Math.max(start.x, end.x) >= box.x && Math.min(start.x, end.x) <= box.x + box.width)
          found.set(panel, { ...panel, low, high });
      }
    }
    return [...found.values()];
  }

  floorUnder(entity: Entity): number {
    const floors = [centreOf(entity), ...cornersOf(grown(entity, -1))].flatMap((point) => {
      const sector = this.map.sectorAt(point);
      return sector === undefined ? [] : [this.planesOf(sector).floor];
    });
    return floors.length > 0 ? Math.max(...floors) : entity.elevation;
  }

  edgesBefore(footprint: Box, elevation: number, seen: Box): Edge[] {
    const centre = centreOf(footprint);
    const foot = SECTOR_VIEW.at(centre).y;
    const isBefore = (panel: Panel) => {
      const { from, to } = panel.face;
      if (Math.max(panel.start.y, panel.end.y) <= foot || aspectOf(panel) >= 0) return false;
      return (to.x - from.x) * (centre.y - from.y) > (to.y - from.y) * (centre.x - from.x);
    };
    // One that is wholly above `seen` may be the edge of a floor that covers it.
    const column = { ...seen, y: this.bounds.y, height: seen.y + seen.height - this.bounds.y };
    return this.panelsIn(column, isBefore).flatMap(({ face, start, end, low, high }): Edge[] => {
      const isOverhead = face.style === "door" && low > elevation + footprint.width / 2;
      if (isOverhead || high <= elevation + 1) return [];
      const raised = ({ x, y }: Point) => ({ x, y: y - high * SECTOR_VIEW.lift });
      return [[raised(end), raised(start)]];
    });
  }

  #stripsBetween(left: number, right: number) {
    const strips = [];
    for (let at = Math.floor(left / STRIP); at * STRIP <= right; ++at) {
      const strip = this.#strips.get(at) ?? { caps: [], panels: [] };
      this.#strips.set(at, strip);
      strips.push(strip);
    }
    return strips;
  }
}
