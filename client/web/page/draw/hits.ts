import type { Client, Frame, Hit } from "../../src/index.js";
import { INK } from "./colours.js";
import { centreOf, overlap } from "./geometry.js";
import type { Drawing, ShownHit } from "./painter.js";
import { aside, type Pen, stroke } from "./pen.js";

const SHOWN_MS = 900;
/** A hidden page draws nothing, and still hears of hits. */
const MOST_HITS = 64;
// In CSS pixels, as labels are.
const RISE = 34;
const LINE_HEIGHT = 18;

/** What it returns gives the hits that are worth drawing at a moment. */
export function watchHits(
  client: Client,
  signal: AbortSignal,
): (frame: Frame, now: number) => ShownHit[] {
  let hits: (Hit & { since?: number })[] = [];
  client.on("hit", (hit) => (hits = [...hits, { ...hit }].slice(-MOST_HITS)), signal);
  return ({ tick, self }, now) => {
    // A hit between others waits until they are shown at its tick.
    for (const hit of hits) {
      if (hit.tick <= tick || hit.target === self?.id || hit.attacker === self?.id)
        hit.since ??= now;
    }
    hits = hits.filter(({ since = now }) => now - since < SHOWN_MS);
    return hits.flatMap((hit) =>
      hit.since === undefined ? [] : [{ ...hit, age: (now - hit.since) / SHOWN_MS }],
    );
  };
}

function wordsOf({ outcome, damage }: ShownHit): [words: string, colour: string] {
  if (outcome === "dodged") return ["dodged", "#f3f5fa"];
  if (outcome === "blocked") return [damage > 0 ? `blocked −${damage}` : "blocked", "#8fd0ff"];
  return [`−${damage}`, "#ff6b6b"];
}

/** A burst on each target, and what the hit did, rising beside it. */
export function drawHits({ pen, camera, sprites, hits = [] }: Drawing): void {
  if (hits.length === 0) return;
  Object.assign(pen, { font: "800 16px system-ui, sans-serif", textAlign: "left" });
  const labels = hits.flatMap((hit) => {
    const box = sprites.get(hit.target)?.place;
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
  // The newest stays beside its target, and each older one rises until it is clear of the newer.
  labels.reverse().forEach((label, at) => {
    for (const newer of labels.slice(0, at).sort((a, b) => b.y - a.y))
      if (overlap(newer, label)) label.y = newer.y - label.height;
    const { words, colour, age, x, y } = label;
    aside(pen, () => {
      pen.globalAlpha = Math.min((1 - age) * 3, 1);
      Object.assign(pen, { strokeStyle: INK, lineWidth: 4, lineJoin: "round", fillStyle: colour });
      pen.strokeText(words, x, y);
      pen.fillText(words, x, y);
    });
  });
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
