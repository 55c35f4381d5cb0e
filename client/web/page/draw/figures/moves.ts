import type { Entity, MoveState, Point } from "../../../src/index.js";
import { fill, oval, type Pen, stroke } from "../pen.js";
import { lined, type Pose, solid, UNITS } from "./figure.js";

export type Eyes = "open" | "wide" | "shut" | "crossed" | "fierce" | "none";

/** How a creature holds itself. What is left out is as when it stands. */
export interface Posture {
  /** How far its head is to the right of its feet, for each unit of its height. */
  lean?: number;
  /** Above 1 it is tall and thin. */
  stretch?: number;
  /** In radians, about its middle. */
  spin?: number;
  isCurled?: boolean;
  eyes?: Eyes;
  /** From the middle of its bottom edge. */
  feet?: Point[];
  hands?: Point[];
  /** Drawn behind it, and upright however it leans. */
  scenery?: (pen: Pen) => void;
}

const AIR = "rgb(255 255 255 / 0.8)";
const CANOPY_HEIGHT = 24;

/** Mirror images, one of them `skew` higher and the other as much lower. */
function pair(x: number, y: number, skew = 0): Point[] {
  return [-1, 1].map((side) => ({ x: side * x, y: y + side * skew }));
}

/** 1 if it faces right, and otherwise -1. */
export function sideOf(angle: number): number {
  return Math.cos(angle) < -0.01 ? -1 : 1;
}

function streaks(y: number, length: number): Posture["scenery"] {
  const lines = `M-7 ${y}v${length * 0.7}M0 ${y}v${length}M7 ${y}v${length * 0.7}`;
  return (pen) => stroke(pen, lines, AIR, 1.6);
}

/** Three dots that take turns to grow, on their way from `from` by `way`. */
function puffs(from: Point, way: Point, seconds: number, colour: string): Posture["scenery"] {
  return (pen) => {
    for (const lead of [0.1, 0.43, 0.76]) {
      const age = (seconds * 2.4 + lead) % 1;
      const radius = 0.6 + Math.sin(age * Math.PI) * 2.4;
      fill(pen, oval(from.x + way.x * age, from.y + way.y * age, radius), colour);
    }
  };
}

function canopy(top: number): Posture["scenery"] {
  const hem = top - 10;
  return (pen) => {
    stroke(pen, `M-21 ${hem}L-12 ${top + 3}M21 ${hem}L12 ${top + 3}`, "#f3f5fa", 1.2);
    solid(pen, `M-22 ${hem}c4 -18 40 -18 44 0q-7 -4 -14 0q-8 -4 -16 0q-7 -4 -14 0z`, "#ff6b6b");
    solid(pen, `M-8 ${hem}q1 -11 8 -13.5q7 2.5 8 13.5q-8 -4 -16 0z`, "#fffaf0");
  };
}

const POSTURES: Partial<Record<MoveState, (pose: Pose) => Posture>> = {
  run: ({ box, gaze, seconds }) => {
    const [x, y] = [Math.cos(gaze), Math.sin(gaze)];
    const heel = { x: -x * 9, y: box.y + box.height - 2 };
    return { lean: x * 0.16, scenery: puffs(heel, { x: -x * 15, y: -y * 12 - 4 }, seconds, AIR) };
  },
  jump: ({ box }) => ({
    stretch: 1.14,
    feet: pair(3, 0.5),
    hands: pair(13, box.y + box.height - 6),
    scenery: streaks(box.y + box.height + 4, 10),
  }),
  fall: ({ box, seconds }) => ({
    eyes: "wide",
    feet: pair(9, 0),
    hands: pair(14, box.y + 1, Math.sin(seconds * 22) * 1.5),
    scenery: streaks(box.y - 4, -9),
  }),
  climb: ({ box, stride }) => ({
    eyes: "none",
    feet: pair(6, 0, -Math.cos(stride) * 2),
    hands: pair(11, box.y + 2, Math.cos(stride) * 4),
  }),
  glide: ({ box, seconds }) => ({
    feet: pair(4, 0.5, Math.sin(seconds * 6)),
    hands: pair(12, box.y + 4),
    scenery: canopy(box.y),
  }),
  swim: ({ box, gaze, seconds }) => ({
    spin: sideOf(gaze) * (0.7 + Math.sin(seconds * 4) * 0.08),
    feet: pair(5, 1, Math.sin(seconds * 12) * 2),
    hands: pair(13, box.y + 12, Math.sin(seconds * 6) * 4),
    scenery: puffs({ x: sideOf(gaze) * 15, y: box.y }, { x: 3, y: -18 }, seconds / 2, "#d3f1fb"),
  }),
  wall_slide: ({ box, gaze, seconds }) => {
    const wall = sideOf(gaze) * (box.width / 2);
    return {
      lean: -sideOf(gaze) * 0.18,
      eyes: "fierce",
      feet: [-1, -7].map((y) => ({ x: wall * 0.85, y })),
      hands: [{ x: wall * 1.2, y: box.y + 2 }],
      scenery: puffs({ x: wall, y: box.y }, { x: -wall * 0.3, y: -18 }, seconds, "#ffd166"),
    };
  },
  sit: ({ box }) => ({
    stretch: 0.72,
    eyes: "shut",
    feet: pair(12, 0),
    scenery: (pen) =>
      lined(pen, `M13 ${box.y}h5l-5 5h5M21 ${box.y - 6}h4l-4 4h4`, "#f3f5fa", 1.4, 3.2),
  }),
};

/** A state that a game has added looks like standing. */
export function postureOfMove(pose: Pose): Posture {
  return POSTURES[pose.entity.moveState]?.(pose) ?? {};
}

/** The room that it needs over its head, in widths of itself. */
export function headroomOf({ moveState, actionState }: Entity): number {
  if (moveState === "glide") return CANOPY_HEIGHT / UNITS;
  return actionState === "idle" ? 0 : 0.4;
}
