import { INK } from "../colours.js";
import { type Figure, LINE, lined, shaded, solid, UNITS } from "./figure.js";
import { cornersOf, grown } from "../geometry.js";
import { fill, joined, oval, rounded, stroke } from "../pen.js";

export const CRATE: Figure = {
  colour: "#dba15f",
  isBlock: true,
  draw(pen, { box, colour, shadow }) {
    fill(pen, rounded({ ...box, x: box.x + 2, y: box.y + 3 }, 3), shadow);
    shaded(pen, grown(box, -0.6), 2.5, colour);
    const lid = grown({ ...box, height: box.height - 4 }, -4);
    const { x, y, width, height } = lid;
    const braces = `M${x} ${y}l${width} ${height}m0 ${-height}l${-width} ${height}`;
    stroke(pen, joined([rounded(lid), braces]), "rgb(80 40 10 / 0.55)", LINE);
  },
};

function floating(draw: Figure["draw"], colour: string): Figure {
  return {
    colour,
    draw(pen, pose) {
      fill(pen, oval(0, 11, 8, 2.6), pose.shadow);
      pen.translate(0, -2 + Math.sin(pose.seconds * 3 + pose.entity.id) * 1.6);
      draw(pen, pose);
    },
  };
}

export const COIN = floating((pen, { colour, seconds, entity }) => {
  const turn = 0.85 + 0.15 * Math.cos(seconds * 4 + entity.id);
  solid(pen, oval(0, 0, 10 * turn, 10), colour);
  stroke(pen, oval(0, 0, 5.5 * turn, 5.5), "rgb(150 90 0 / 0.5)", LINE);
}, "#ffd43b");

export const KEY = floating((pen, { colour }) => {
  lined(pen, joined(["M-2 0H11v5M6 0v4", oval(-6.5, 0, 4.5)]), colour, 3, 6);
}, "#ffd43b");

export const GEM = floating((pen, { colour }) => {
  solid(pen, "M-6 -8H6L11 -2L0 10L-11 -2Z", colour);
  stroke(pen, "M-9 -2H9M-3 -7L-4 -2L0 8L4 -2L3 -7", "rgb(255 255 255 / 0.65)", 1);
}, "#56dff0");

export const PLATE: Figure = {
  isFlat: true,
  isBlock: true,
  draw(pen, { box, entity, colour }) {
    fill(pen, rounded(grown(box, -1), 5), "#4a536b");
    const isPressed = entity.properties.pressed === true;
    const top = { ...grown(box, -4), y: box.y + (isPressed ? 4 : 2.5) };
    fill(pen, rounded(top, 3), colour);
    if (isPressed) stroke(pen, rounded(grown(box, -1), 5), "#fff", LINE);
    else stroke(pen, rounded(top, 3), INK, 1);
  },
};

export const DOOR: Figure = {
  isFlat: true,
  isBlock: true,
  draw(pen, { box, entity, colour }) {
    if (!entity.solid) {
      pen.setLineDash([3, 4]);
      stroke(pen, rounded(grown(box, -1.5), 2), colour, LINE);
      return;
    }
    shaded(pen, grown(box, -0.5), 1.5, colour);
    for (let x = box.x + 6; x < box.x + box.width - 3; x += 6) {
      stroke(pen, `M${x} ${box.y + 3}v${box.height - 9}`, "rgb(20 20 50 / 0.4)", LINE);
    }
  },
};

export const SIGN: Figure = {
  colour: "#e8c08a",
  draw(pen, { colour, shadow }) {
    fill(pen, oval(1, 11, 7, 2.4), shadow);
    solid(pen, rounded({ x: -2, y: 0, width: 4, height: 11 }, 1), "#946036");
    solid(pen, rounded({ x: -11, y: -11, width: 22, height: 14 }, 2.5), colour);
    stroke(pen, "M-6 -6.5h12M-6 -2h8", "#946036", LINE);
  },
};

export const FLAG: Figure = {
  colour: "#ff6b6b",
  draw(pen, { colour, shadow, seconds, entity }) {
    const wave = Math.sin(seconds * 5 + entity.id) * 3;
    if (entity.properties.held_by === undefined) fill(pen, oval(0, 11, 8, 2.8), shadow);
    const [top, hem] = [`q6 ${-wave} 11 0t11 0`, `q-6 ${wave} -11 0t-11 0`];
    solid(pen, `M0 -22${top}l-4 7.5l4 7.5${hem}z`, colour);
    lined(pen, "M0 10V-23", "#f3f5fa", 1.6);
    solid(pen, oval(0, -24.5, 2.4), "#ffd43b");
  },
};

export const BALL: Figure = {
  draw(pen, { box, colour, shadow }) {
    fill(pen, oval(1, box.height / 2 - 1, box.width / 2, 3.5), shadow);
    shaded(pen, grown(box, -0.6), UNITS, colour);
    fill(pen, oval(-4, -5, 3, 2), "rgb(255 255 255 / 0.7)");
  },
};

export const SHOT: Figure = {
  colour: "#ffe9a8",
  draw(pen, { colour, aim }) {
    pen.rotate(aim);
    fill(pen, "M0 -9L-52 0L0 9Z", "rgb(255 170 70 / 0.55)");
    solid(pen, oval(0, 0, 13, 10), colour);
  },
};

export const SPRING: Figure = {
  colour: "#ff6b6b",
  draw(pen, { box, colour }) {
    // As wide as its box, however low that is.
    pen.transform(box.width / UNITS, 0, 0, box.width / UNITS, 0, box.y + box.height);
    lined(pen, "M-6 -3l12 -2.5l-12 -2.5l12 -2.5", "#dfe2ec", 1.8, 4);
    solid(pen, rounded({ x: -9, y: -3, width: 18, height: 3 }, 1), "#8793b2");
    solid(pen, rounded({ x: -11, y: -15, width: 22, height: 4.5 }, 2), colour);
  },
};

export const PLATFORM: Figure = {
  colour: "#f0b64a",
  largest: 20,
  isFlat: true,
  isBlock: true,
  draw(pen, { box, colour }) {
    const top = { ...box, height: box.height - 4 };
    shaded(pen, grown(box, -0.6), 3, colour);
    for (const { x, y } of cornersOf(grown(top, -6))) fill(pen, oval(x, y, 1.7), "#8a5a1e");
    const panel = grown({ ...top, x: top.x + 6, width: top.width - 12 }, -6);
    if (panel.width > 0) fill(pen, rounded(panel, 2), "rgb(80 40 10 / 0.2)");
  },
};

/** For a kind that says nothing of itself but its name. */
export const TOKEN: Figure = {
  isBlock: true,
  draw(pen, { box, entity, colour, shadow }) {
    if (!entity.solid) pen.globalAlpha *= 0.75;
    else fill(pen, rounded({ ...box, x: box.x + 2, y: box.y + 3 }, 4), shadow);
    shaded(pen, grown(box, -0.6), 4, colour);
    pen.font = "700 13px system-ui, sans-serif";
    pen.textAlign = "center";
    pen.fillStyle = INK;
    pen.fillText((Array.from(entity.kind.name)[0] ?? "").toUpperCase(), 0, 3);
  },
};
