import type { Entity, Point } from "../../src/index.js";
import { shownProperties } from "../ui/describe.js";
import { INK } from "./colours.js";
import { headroomOf } from "./figures/moves.js";
import { centreOf, distance } from "./geometry.js";
import type { Drawing } from "./painter.js";
import { aside, fill, joined, type Pen, rounded, stroke } from "./pen.js";

// All of this is in CSS pixels, so that words keep their size at any zoom.

const FONT = "system-ui, sans-serif";
const MOST_WIDTH = 200;
const MOST_LINES = 4;
/** More than fit in a bubble. */
const MOST_LETTERS = 1024;
const LINE_HEIGHT = 16;
const BAR = { width: 36, height: 6 };
/** In tiles: how near the player must be to read an entity's properties. */
const READING_DISTANCE = 2.5;
/** In a crowd, only the nearest are named. */
const MOST_LABELS = 60;

export function drawLabels({ pen, camera, sprites, frame, speech }: Drawing): void {
  const away = (it: Entity) => distance(centreOf(it), frame.camera) / frame.level.tile.width;
  const isLabelled = (it: Entity) =>
    it.name !== "" || speech?.has(it.id) === true || away(it) <= READING_DISTANCE || isHurt(it);
  const labelled = [...sprites.values()].filter(({ entity }) => isLabelled(entity));
  labelled.sort((a, b) => away(b.entity) - away(a.entity));
  const own = frame.self && sprites.get(frame.self.id)?.place;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  for (const { entity, place, opacity } of labelled.slice(-MOST_LABELS)) {
    pen.globalAlpha = opacity;
    const box = camera.onScreen(place);
    const { x } = centreOf(box);
    const isOwn = entity.id === frame.self?.id;
    const isNear = !isOwn && away(entity) <= READING_DISTANCE;
    let y = box.y - 6 - headroomOf(entity) * Math.min(box.width, box.height);
    if (isHurt(entity)) y = drawHealth(pen, entity, { x, y });
    if (entity.name) y = drawTag(pen, entity.name, { x, y }, isOwn);

    const facts = isNear ? factsOf(entity) : [];
    const factsHeight = facts.length * LINE_HEIGHT;
    // On the side away from the player, so as not to hide them.
    const isBelow = isNear && own !== undefined && centreOf(place).y > centreOf(own).y + 1;
    y = isBelow ? box.y + box.height + 4 : y - factsHeight;
    drawCaption(pen, facts, { x, y });

    const { text } = entity.properties;
    const said = speech?.get(entity.id)?.text ?? (isNear && typeof text === "string" ? text : "");
    if (said) drawBubble(pen, said, { x, y: isBelow ? y + factsHeight : y }, isBelow);
  }
  pen.globalAlpha = 1;
}

function isHurt({ health, maxHealth }: Entity): boolean {
  return health < maxHealth;
}

/** `y` is its bottom. Returns its top. */
function drawHealth(pen: Pen, { health, maxHealth }: Entity, { x, y }: Point): number {
  const share = Math.max(health / maxHealth, 0);
  const bar = { ...BAR, x: x - BAR.width / 2, y: y - BAR.height };
  stroke(pen, rounded(bar, 3), INK, 2);
  fill(pen, rounded(bar, 3), "#4a536b");
  fill(pen, rounded({ ...bar, width: bar.width * share }, 3), `hsl(${share * 130} 80% 58%)`);
  return bar.y - 3;
}

/** The properties that its picture does not show already. */
function factsOf(entity: Entity): string[] {
  return shownProperties(entity)
    .filter(([name]) => !["text", "open", "pressed"].includes(name))
    .slice(0, MOST_LINES)
    .map((pair) => pair.join(" "));
}

/** Clipped, since a pile of combining marks would otherwise spill over the world. */
function write(pen: Pen, lines: string[], plaque: Path2D, { x, y }: Point, colour: string): void {
  aside(pen, () => {
    pen.clip(plaque);
    pen.fillStyle = colour;
    lines.forEach((line, at) => pen.fillText(line, x, y + at * LINE_HEIGHT, MOST_WIDTH));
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
  for (const word of text.slice(0, MOST_LETTERS).match(/\S{1,24}\s*/gu) ?? []) {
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
