import { centreOf } from "../../src/geometry.js";
import type { Box, Entity, Point } from "../../src/index.js";
import { shownProperties } from "../ui/describe.js";
import type { Camera } from "./camera.js";
import { INK } from "./colours.js";
import { headroomOf } from "./figures/moves.js";
import { drawHealth, isHurt } from "./health.js";
import { aside, fill, joined, type Pen, rounded, stroke } from "./pen.js";
import type { Scene } from "./scene.js";

// All of this is in CSS pixels, so that words keep their size at any zoom.

const FONT = "system-ui, sans-serif";
const MOST_WIDTH = 200;
const MOST_LINES = 4;
const LINE_HEIGHT = 16;
/** In tiles: how near the player must be to read an entity's properties. */
const READING_DISTANCE = 2.5;
/** In a crowd, only the nearest are named. */
const MOST_LABELS = 60;

/** `places` says where each entity's figure is in the picture. */
export function drawLabels(
  pen: Pen,
  camera: Camera,
  places: ReadonlyMap<Entity, Box>,
  scene: Scene,
): void {
  const { frame, speech } = scene;
  const away = (entity: Entity) => {
    const { x, y } = centreOf(entity);
    return Math.hypot(x - frame.camera.x, y - frame.camera.y) / frame.level.tile.width;
  };
  const labelled = [...places].filter(
    ([it]) =>
      it.name !== "" || speech?.has(it.id) === true || away(it) <= READING_DISTANCE || isHurt(it),
  );
  const own = frame.self && places.get(frame.self);
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  for (const [entity, box] of labelled.sort(([a], [b]) => away(b) - away(a)).slice(-MOST_LABELS)) {
    const head = camera.onScreen({ x: box.x + box.width / 2, y: box.y });
    const isOwn = entity.id === frame.self?.id;
    const isNear = !isOwn && away(entity) <= READING_DISTANCE;
    let y = head.y - 6 - (headroomOf(entity) * Math.min(box.width, box.height)) / camera.pixel;
    if (isHurt(entity)) y = drawHealth(pen, entity, { x: head.x, y });
    if (entity.name) y = drawTag(pen, entity.name, { x: head.x, y }, isOwn);

    const facts = isNear ? factsOf(entity) : [];
    const factsHeight = facts.length * LINE_HEIGHT;
    // On the side away from the player, so as not to hide them.
    const isBelow = isNear && own !== undefined && centreOf(box).y > centreOf(own).y + 1;
    if (isBelow) y = camera.onScreen({ x: box.x, y: box.y + box.height }).y + 4;
    else y -= factsHeight;
    drawCaption(pen, facts, { x: head.x, y });

    const { text } = entity.properties;
    const said = speech?.get(entity.id)?.text ?? (isNear && typeof text === "string" ? text : "");
    if (said) drawBubble(pen, said, { x: head.x, y: isBelow ? y + factsHeight : y }, isBelow);
  }
}

/** The properties that its picture does not show already. */
function factsOf(entity: Entity): string[] {
  return shownProperties(entity)
    .filter(([name]) => !["text", "open", "pressed"].includes(name))
    .slice(0, MOST_LINES)
    .map((pair) => pair.join(" "));
}

/** Clipped, since a pile of combining marks would otherwise spill over the world. */
function write(pen: Pen, lines: string[], plaque: Path2D, first: Point, colour: string): void {
  aside(pen, () => {
    pen.clip(plaque);
    pen.fillStyle = colour;
    lines.forEach((line, at) =>
      pen.fillText(line, first.x, first.y + at * LINE_HEIGHT, MOST_WIDTH),
    );
  });
}

function widthOf(pen: Pen, lines: string[]): number {
  return Math.min(Math.max(...lines.map((line) => pen.measureText(line).width)), MOST_WIDTH);
}

/** Returns its top. */
function drawTag(pen: Pen, name: string, { x, y }: Point, isOwn: boolean): number {
  pen.font = `600 11px ${FONT}`;
  const width = widthOf(pen, [name]) + 12;
  const plaque = rounded({ x: x - width / 2, y: y - 17, width, height: 17 }, 8.5);
  fill(pen, plaque, isOwn ? "#fff" : "rgb(22 27 38 / 0.75)");
  write(pen, [name], plaque, { x, y: y - 8 }, isOwn ? INK : "#fff");
  return y - 18;
}

/** `y` is its top. */
function drawCaption(pen: Pen, lines: string[], { x, y }: Point): void {
  if (lines.length === 0) return;
  pen.font = `10px ${FONT}`;
  const width = widthOf(pen, lines) + 10;
  const plaque = rounded({ x: x - width / 2, y, width, height: lines.length * LINE_HEIGHT }, 5);
  fill(pen, plaque, "rgb(22 27 38 / 0.55)");
  write(pen, lines, plaque, { x, y: y + LINE_HEIGHT / 2 }, "#fff");
}

function wrap(pen: Pen, text: string): string[] {
  const lines: string[] = [];
  for (const word of text.match(/\S{1,24}\s*/gu) ?? []) {
    const last = lines.at(-1);
    if (last !== undefined && pen.measureText(last + word).width <= MOST_WIDTH) {
      lines[lines.length - 1] = last + word;
    } else if (lines.push(word) > MOST_LINES) {
      return [...lines.slice(0, MOST_LINES - 1), `${last ?? ""}…`];
    }
  }
  return lines.map((line) => line.trim());
}

/** Its tail points at `x, y`. */
function drawBubble(pen: Pen, text: string, { x, y }: Point, isBelow: boolean): void {
  pen.font = `12px ${FONT}`;
  const lines = wrap(pen, text);
  if (lines.length === 0) return;
  const [width, height] = [Math.max(widthOf(pen, lines), 10) + 18, lines.length * LINE_HEIGHT + 10];
  const top = isBelow ? y + 7 : y - 7 - height;
  const tail = isBelow ? `M${x + 6} ${y + 8}h-12l6 -7z` : `M${x - 6} ${y - 8}h12l-6 7z`;
  const bubble = joined([rounded({ x: x - width / 2, y: top, width, height }, 9), tail]);
  stroke(pen, bubble, INK, 3);
  fill(pen, bubble, "#fff");
  write(pen, lines, bubble, { x, y: top + 5.5 + LINE_HEIGHT / 2 }, INK);
}
