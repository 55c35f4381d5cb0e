import { centreOf } from "../../src/geometry.js";
import type { Box, Entity } from "../../src/index.js";
import { byKeyword, colourOfPlayer, hueOfName, INK, SHADOW } from "./colours.js";
import { aside, fill, grown, oval, type Pen, rounded, stroke } from "./pen.js";

/** What a figure is drawn from. Its box is 24 units on its shorter side, and centred on 0, 0. */
interface Pose {
  box: Box;
  entity: Entity;
  colour: string;
  seconds: number;
  /** Where it is in its stride, in radians; 0 when it stands. */
  stride: number;
}

interface Figure {
  draw(pen: Pen, pose: Pose): void;
  /** Its own, unless the entity has a `color`. Without either, the kind's name picks one. */
  colour?: string;
  /** Others walk over it. */
  isFlat?: boolean;
}

const UNITS = 24;
const LINE = 1.6;

function solid(pen: Pen, path: Path2D, colour: string): void {
  fill(pen, path, colour);
  stroke(pen, path, INK, LINE);
}

/** A body with a darker underside. */
function shaded(pen: Pen, box: Box, radius: number, colour: string): void {
  const body = rounded(box, radius);
  fill(pen, body, colour);
  const underside = new Path2D(body);
  underside.addPath(rounded({ ...box, height: box.height - 4 }, radius));
  pen.fillStyle = "rgb(40 20 70 / 0.22)";
  pen.fill(underside, "evenodd");
  stroke(pen, body, INK, LINE);
}

function creature(radius: number, ears: boolean): Figure["draw"] {
  return (pen, { box, entity, colour, seconds, stride }) => {
    const floor = box.y + box.height;
    fill(pen, oval(1, floor - 1, box.width / 2 + 1, 4), SHADOW);
    for (const side of [-1, 1]) {
      fill(
        pen,
        oval(side * 5.5, floor - 1.5 - Math.max(side * Math.sin(stride), 0) * 2.5, 3.6, 2.4),
        INK,
      );
    }
    pen.translate(0, -1.5 - Math.abs(Math.sin(stride)) * 1.6);
    for (const side of ears ? [-1, 1] : []) solid(pen, oval(side * 7, box.y + 2, 3.6, 4.6), colour);
    shaded(pen, grown(box, -0.8), radius, colour);

    const angle = ((entity.facing - 2) * Math.PI) / 4;
    const [x, y] = [Math.cos(angle) * 4.4, Math.sin(angle) * 3.2 - 2];
    const isBlinking = (seconds + entity.id * 0.7) % 4 > 3.88;
    for (const side of [-1, 1]) {
      fill(pen, oval(x + side * 4, y, 1.9, isBlinking ? 0.6 : 3), INK);
      if (!isBlinking) fill(pen, oval(x + side * 4 + 0.5, y - 1.2, 0.7), "#fff");
    }
  };
}

const PLAYER: Figure = { draw: creature(7, false) };
const CREATURE: Figure = { draw: creature(11, true) };

const CRATE: Figure = {
  colour: "#dba15f",
  draw(pen, { box, colour }) {
    fill(pen, rounded({ ...box, x: box.x + 2, y: box.y + 3 }, 3), SHADOW);
    shaded(pen, grown(box, -0.6), 2.5, colour);
    const lid = grown({ ...box, height: box.height - 4 }, -4);
    const braces = rounded(lid);
    braces.addPath(
      new Path2D(
        `M${lid.x} ${lid.y}l${lid.width} ${lid.height}m0 ${-lid.height}l${-lid.width} ${lid.height}`,
      ),
    );
    stroke(pen, braces, "rgb(80 40 10 / 0.55)", LINE);
  },
};

function floating(draw: Figure["draw"], colour: string): Figure {
  return {
    colour,
    draw(pen, pose) {
      fill(pen, oval(0, 11, 8, 2.6), SHADOW);
      pen.translate(0, -2 + Math.sin(pose.seconds * 3 + pose.entity.id) * 1.6);
      draw(pen, pose);
    },
  };
}

const COIN = floating((pen, { colour, seconds, entity }) => {
  const turn = 0.75 + 0.25 * Math.cos(seconds * 4 + entity.id);
  solid(pen, oval(0, 0, 10 * turn, 10), colour);
  stroke(pen, oval(0, 0, 5.5 * turn, 5.5), "rgb(150 90 0 / 0.5)", LINE);
}, "#ffd43b");

const KEY = floating((pen, { colour }) => {
  const key = new Path2D("M-2 0H11v5M6 0v4");
  key.addPath(oval(-6.5, 0, 4.5));
  stroke(pen, key, INK, 6);
  stroke(pen, key, colour, 3);
}, "#ffd43b");

const GEM = floating((pen, { colour }) => {
  solid(pen, new Path2D("M-6 -8H6L11 -2L0 10L-11 -2Z"), colour);
  stroke(pen, new Path2D("M-9 -2H9M-3 -7L-4 -2L0 8L4 -2L3 -7"), "rgb(255 255 255 / 0.65)", 1);
}, "#56dff0");

const PLATE: Figure = {
  isFlat: true,
  draw(pen, { box, entity, colour }) {
    fill(pen, rounded(grown(box, -1), 5), "#4a536b");
    const isPressed = entity.properties.pressed === true;
    const top = { ...grown(box, -4), y: box.y + (isPressed ? 4 : 2.5) };
    fill(pen, rounded(top, 3), colour);
    if (isPressed) stroke(pen, rounded(grown(box, -1), 5), "#fff", LINE);
    else stroke(pen, rounded(top, 3), INK, 1);
  },
};

const DOOR: Figure = {
  isFlat: true,
  draw(pen, { box, entity, colour }) {
    if (!entity.solid) {
      pen.setLineDash([3, 4]);
      stroke(pen, rounded(grown(box, -1.5), 2), colour, LINE);
      return;
    }
    shaded(pen, grown(box, -0.5), 1.5, colour);
    for (let x = box.x + 6; x < box.x + box.width - 3; x += 6) {
      stroke(pen, new Path2D(`M${x} ${box.y + 3}v${box.height - 9}`), "rgb(20 20 50 / 0.4)", LINE);
    }
  },
};

const SIGN: Figure = {
  colour: "#e8c08a",
  draw(pen, { colour }) {
    fill(pen, oval(1, 11, 7, 2.4), SHADOW);
    solid(pen, rounded({ x: -2, y: 0, width: 4, height: 11 }, 1), "#946036");
    solid(pen, rounded({ x: -11, y: -11, width: 22, height: 14 }, 2.5), colour);
    stroke(pen, new Path2D("M-6 -6.5h12M-6 -2h8"), "#946036", LINE);
  },
};

const BALL: Figure = {
  draw(pen, { box, colour }) {
    fill(pen, oval(1, box.height / 2 - 1, box.width / 2, 3.5), SHADOW);
    shaded(pen, grown(box, -0.6), UNITS, colour);
    fill(pen, oval(-4, -5, 3, 2), "rgb(255 255 255 / 0.7)");
  },
};

/** For a kind that says nothing of itself but its name. */
const TOKEN: Figure = {
  draw(pen, { box, entity, colour }) {
    if (!entity.solid) pen.globalAlpha = 0.75;
    else fill(pen, rounded({ ...box, x: box.x + 2, y: box.y + 3 }, 4), SHADOW);
    shaded(pen, grown(box, -0.6), 4, colour);
    Object.assign(pen, {
      font: "700 13px system-ui, sans-serif",
      textAlign: "center",
      fillStyle: INK,
    });
    pen.fillText((Array.from(entity.kind.name)[0] ?? "").toUpperCase(), 0, 3);
  },
};

const NAMED: [string, Figure][] = [
  ["coin gold", COIN],
  ["key", KEY],
  ["gem crystal", GEM],
  ["sign", SIGN],
  ["ball bullet", BALL],
  ["crate box chest", CRATE],
  ["door gate", DOOR],
  ["npc", CREATURE],
];

export function figureOf({ isPlayer, kind }: Entity): Figure {
  if (isPlayer) return PLAYER;
  if (kind.plate !== undefined) return PLATE;
  if (kind.door !== undefined) return DOOR;
  if (kind.wanders || kind.follows || kind.flees) return CREATURE;
  return byKeyword(NAMED, kind.name) ?? (kind.pushable ? CRATE : kind.pickup ? GEM : TOKEN);
}

export function colourOf(entity: Entity): string {
  const { kind, properties } = entity;
  // Only a name or a hex colour, since this also goes into a style.
  if (typeof properties.color === "string" && /^#?\w+$/.test(properties.color)) {
    if (CSS.supports("color", properties.color)) return properties.color;
  }
  if (entity.isPlayer) return colourOfPlayer(entity.id);
  // A plate and its door share a channel, and so a colour.
  return (
    figureOf(entity).colour ?? `hsl(${hueOfName(kind.plate ?? kind.door ?? kind.name)} 70% 72%)`
  );
}

export function drawFigure(pen: Pen, entity: Entity, seconds: number, stride: number): void {
  const figure = entity.boxes.length > 1 && !entity.kind.pushable ? TOKEN : figureOf(entity);
  for (const part of entity.boxes) {
    const unit = Math.min(part.width, part.height) / UNITS;
    const [width, height] = [part.width / unit, part.height / unit];
    const centre = centreOf(part);
    aside(pen, () => {
      pen.transform(unit, 0, 0, unit, entity.x + centre.x, entity.y + centre.y);
      const box = { x: -width / 2, y: -height / 2, width, height };
      figure.draw(pen, { box, entity, colour: colourOf(entity), seconds, stride });
    });
  }
}
