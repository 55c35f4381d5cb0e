import type { Client, Plain, Spot } from "../../src/index.js";
import { numberIn, pointIn, textIn } from "../state/conventions.js";
import { fieldOf } from "../state/tables.js";
import { colourIn } from "./colours.js";
import { along, centreOf, distance } from "./geometry.js";
import type { Drawing, ShownTracer } from "./painter.js";
import { aside, fill, oval, polyline, stroke } from "./pen.js";

const SHOWN_MS = 280;
/** A hidden page draws nothing, and still hears of them. */
const MOST_TRACERS = 64;

export interface Tracer {
  from: Spot;
  to: Spot;
  colour: string;
  /** The id of the entity that it starts at, if that is in sight. */
  entity: number | undefined;
  /** Its name. Without one, it is drawn on any level. */
  level: string | undefined;
}

function spotIn(value: Plain): Spot | undefined {
  const point = pointIn(value);
  return point && { ...point, elevation: numberIn(fieldOf(value, "elevation")) ?? 0 };
}

/** Undefined for any other message. */
export function tracerIn({ name, value }: { name: string; value: Plain }): Tracer | undefined {
  const [from, to] = [spotIn(fieldOf(value, "from")), spotIn(fieldOf(value, "to"))];
  if (name !== "tracer" || !from || !to) return undefined;
  const colour = colourIn(fieldOf(value, "color")) ?? "#ffc94d";
  const [entity, level] = [numberIn(fieldOf(value, "entity")), textIn(fieldOf(value, "level"))];
  return { from, to, colour, entity, level };
}

/** What it returns gives the tracers that are worth drawing at a moment. */
export function watchTracers(client: Client, signal: AbortSignal): (now: number) => ShownTracer[] {
  let tracers: (Tracer & { since: number })[] = [];
  client.on(
    "message",
    (message) => {
      const tracer = tracerIn(message);
      if (tracer)
        tracers = [...tracers, { ...tracer, since: performance.now() }].slice(-MOST_TRACERS);
    },
    signal,
  );
  return (now) => {
    tracers = tracers.filter(({ since }) => now - since < SHOWN_MS);
    return tracers.map((it) => ({ ...it, age: (now - it.since) / SHOWN_MS }));
  };
}

/** In CSS pixels. Each shortens towards its end as it fades. */
export function drawTracers({ pen, camera, projection, frame, sprites, tracers = [] }: Drawing) {
  const onScreen = (spot: Spot) => camera.onScreen(projection.at(spot, spot.elevation));
  for (const { from, to, colour, entity = 0, level = frame.level.name, age } of tracers) {
    if (level !== frame.level.name) continue;
    const figure = sprites.get(entity)?.place;
    const shooter = figure && camera.onScreen(figure);
    const [start, end] = [shooter ? centreOf(shooter) : onScreen(from), onScreen(to)];
    const muzzle = Math.min(((shooter?.width ?? 0) * 0.6) / (distance(start, end) || 1), 1);
    const line = polyline([along(start, end, Math.max(age * age, muzzle)), end]);
    aside(pen, () => {
      pen.globalAlpha = Math.min((1 - age) * 2, 1);
      stroke(pen, line, colour, 5);
      fill(pen, oval(end.x, end.y, 4 + age * 6), colour);
      stroke(pen, line, "#fff", 1.5);
    });
  }
}
