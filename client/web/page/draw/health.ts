import { centreOf } from "../../src/geometry.js";
import type { Box, Entity, Point } from "../../src/index.js";
import type { Camera } from "./camera.js";
import { INK } from "./colours.js";
import { aside, fill, type Pen, rounded, stroke } from "./pen.js";
import type { ShownHit } from "./scene.js";

// All of this is in CSS pixels, as labels are.

const BAR = { width: 36, height: 6 };
const RISE = 34;
const LINE_HEIGHT = 18;

export function isHurt({ health, maxHealth }: Entity): boolean {
  return health < maxHealth;
}

/** `y` is its bottom. Returns its top. */
export function drawHealth(pen: Pen, { health, maxHealth }: Entity, { x, y }: Point): number {
  const share = Math.max(health / maxHealth, 0);
  const bar = { ...BAR, x: x - BAR.width / 2, y: y - BAR.height };
  stroke(pen, rounded(bar, 3), INK, 2);
  fill(pen, rounded(bar, 3), "#4a536b");
  fill(pen, rounded({ ...bar, width: bar.width * share }, 3), `hsl(${share * 130} 80% 58%)`);
  return bar.y - 3;
}

function wordsOf({ outcome, damage }: ShownHit): [words: string, colour: string] {
  if (outcome === "dodged") return ["dodged", "#f3f5fa"];
  if (outcome === "blocked") return [damage > 0 ? `blocked −${damage}` : "blocked", "#8fd0ff"];
  return [`−${damage}`, "#ff6b6b"];
}

/** A burst on each target, and what the hit did, rising beside it. */
export function drawHits(
  pen: Pen,
  camera: Camera,
  places: ReadonlyMap<Entity, Box>,
  hits: readonly ShownHit[],
): void {
  if (hits.length === 0) return;
  const boxes = new Map(Array.from(places, ([{ id }, box]) => [id, box]));
  Object.assign(pen, { font: "800 16px system-ui, sans-serif", textAlign: "left" });
  const labels = hits.flatMap((hit) => {
    const box = boxes.get(hit.target);
    if (!box) return [];
    const [words, colour] = wordsOf(hit);
    const { x, y } = camera.onScreen(centreOf(box));
    const radius = box.width / 2 / camera.pixel;
    aside(pen, () => {
      pen.translate(x, y);
      if (hit.outcome !== "dodged") drawBurst(pen, radius, hit.age * 3, colour);
    });
    const size = { width: pen.measureText(words).width, height: LINE_HEIGHT };
    const at = { x: x + radius + 8, y: y - radius - hit.age * RISE };
    return [{ words, colour, age: hit.age, ...at, ...size }];
  });
  // The newest stays beside its target, and lifts the older ones.
  for (const { words, colour, age, x, y } of stackUp(labels.reverse())) {
    aside(pen, () => {
      pen.globalAlpha = Math.min((1 - age) * 3, 1);
      Object.assign(pen, { strokeStyle: INK, lineWidth: 4, lineJoin: "round", fillStyle: colour });
      pen.strokeText(words, x, y);
      pen.fillText(words, x, y);
    });
  }
}

function drawBurst(pen: Pen, radius: number, age: number, colour: string): void {
  if (age >= 1) return;
  const rays = new Path2D();
  for (let angle = 0.4; angle < 2 * Math.PI; angle += Math.PI / 4) {
    const [inner, outer] = [radius * (0.7 + age * 1.3), radius * (1.4 + age * 0.7)];
    rays.moveTo(Math.cos(angle) * inner, Math.sin(angle) * inner);
    rays.lineTo(Math.cos(angle) * outer, Math.sin(angle) * outer);
  }
  stroke(pen, rays, colour, 3);
}

/** Raises each box as far as it must go to be clear of those before it. */
function stackUp<Item extends Box>(boxes: readonly Item[]): Item[] {
  const placed: Item[] = [];
  for (const box of boxes) {
    let { y } = box;
    const beside = placed.filter(({ x, width }) => x < box.x + box.width && box.x < x + width);
    for (const other of beside.sort((a, b) => b.y - a.y)) {
      if (other.y < y + box.height && y < other.y + other.height) y = other.y - box.height;
    }
    placed.push({ ...box, y });
  }
  return placed;
}
