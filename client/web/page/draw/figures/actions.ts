import type { ActionState, Stage } from "../../../src/index.js";
import { aside, fill, outlined, oval, type Pen, stroke } from "../pen.js";
import { lined, type Pose, solid } from "./figure.js";
import { type Posture, sideOf } from "./moves.js";

// What is held is drawn for an aim to the right, and then turned.

/**
 * Every ability shows its stage in its `tint`, as the HUD does. `swing` is in radians from the aim:
 * a blade is drawn back, swung, and left hanging. `thrust` is how far the body leans into the aim.
 */
export const STAGES: Record<Stage, { tint: string; swing: number; thrust: number }> = {
  none: { tint: "#e8eef8", swing: -1.05, thrust: 0 },
  build_up: { tint: "#ffc94d", swing: -2, thrust: -0.14 },
  action: { tint: "#ff5a5a", swing: 0.35, thrust: 0.2 },
  recovery: { tint: "#8d96ab", swing: 1, thrust: 0 },
};
const HAND = 13;
/** Half the length of the arc that a swing draws. */
const SWEEP = 26;
const STAR = "l1.6 3.4l3.4 1.6l-3.4 1.6l-1.6 3.4l-1.6 -3.4l-3.4 -1.6l3.4 -1.6z";

function sword(pen: Pen, { colour, entity }: Pose): void {
  pen.translate(HAND - 1, 2);
  pen.rotate(STAGES[entity.stage].swing);
  solid(pen, "M4 -2.4H19l5 2.4l-5 2.4H4z", STAGES[entity.stage].tint);
  lined(pen, "M4 -4.5v9", "#cf9558", 1.6);
  solid(pen, oval(0, 0, 3), colour);
}

function swing(pen: Pen, pose: Pose): void {
  const { stage } = pose.entity;
  const { reach } = pose;
  const sweep = Math.min(SWEEP / reach, 0.9);
  const edge = new Path2D();
  edge.arc(0, 0, reach, -sweep, sweep);
  if (stage === "action") {
    edge.quadraticCurveTo(reach - 6, 0, reach * Math.cos(sweep), -reach * Math.sin(sweep));
    outlined(pen, edge, "rgb(255 255 255 / 0.9)", STAGES[stage].tint, 2);
  } else if (stage === "build_up") {
    aside(pen, () => {
      pen.setLineDash([2, 5]);
      stroke(pen, edge, STAGES[stage].tint, 2);
    });
  }
  sword(pen, pose);
}

function lance(pen: Pen, { colour, entity: { stage } }: Pose): void {
  const { tint } = STAGES[stage];
  if (stage === "action") {
    stroke(pen, "M-17 -8h-16M-19 0h-24M-17 8h-16M22 -15q22 15 0 30", tint, 2.4);
  } else if (stage === "build_up") {
    stroke(pen, "M29 -2l5 6l-5 6M37 -2l5 6l-5 6", tint, 2.2);
  }
  pen.translate(stage === "build_up" ? -2 : HAND - 2, 5);
  if (stage === "recovery") pen.rotate(0.35);
  lined(pen, "M-10 0H4", "#cf9558", 2);
  solid(pen, "M4 -5.5L28 0L4 5.5z", tint);
  solid(pen, oval(0, 0, 3), colour);
}

function bow(pen: Pen, { entity: { stage } }: Pose): void {
  const { tint } = STAGES[stage];
  const nock = stage === "build_up" ? 6 : 16;
  stroke(pen, `M16 -13L${nock} 0L16 13`, "#f3f5fa", 1.1);
  lined(pen, "M16 -13q14 13 0 26", tint, 2.4);
  if (stage === "build_up") lined(pen, "M6 0h26m-4 -3l4 3l-4 3", "#f3f5fa", 1.2);
  if (stage === "action") stroke(pen, "M29 0h11M28 -6l8 -4M28 6l8 4", tint, 2.4);
}

function shield(pen: Pen, { entity: { stage } }: Pose): void {
  const isUp = stage === "action" || stage === "none";
  if (isUp) stroke(pen, "M18 -19q16 19 0 38", "rgb(143 208 255 / 0.8)", 2.4);
  solid(pen, "M11 -14q11 2 11 14t-11 14q3 -14 0 -28z", isUp ? "#62b8ff" : STAGES[stage].tint);
  fill(pen, oval(17.5, 0, 1.8, 3), "#f3f5fa");
}

const HELD: Partial<Record<ActionState, (pen: Pen, pose: Pose) => void>> = {
  wield: sword,
  attack: swing,
  charge: lance,
  shoot: bow,
  block: shield,
};

function drawStars(pen: Pen, { box, seconds }: Pose): void {
  for (const lead of [0, 2.1, 4.2]) {
    const angle = seconds * 6 + lead;
    const [x, y] = [Math.cos(angle) * 14, box.y - 2 + Math.sin(angle) * 3.5];
    solid(pen, `M${x} ${y - 5}${STAR}`, "#ffe14d");
  }
}

function isDead({ entity }: Pose): boolean {
  return entity.maxHealth > 0 && entity.health <= 0;
}

/** What it holds, and the like. */
export function drawAction(pen: Pen, pose: Pose): void {
  const { actionState } = pose.entity;
  if (isDead(pose)) return;
  if (actionState === "stunned") drawStars(pen, pose);
  aside(pen, () => {
    // A tall body would hide what it holds upwards.
    pen.translate(0, Math.min(Math.sin(pose.aim), 0) * (pose.box.height - pose.box.width) * 0.5);
    pen.rotate(pose.aim);
    pen.scale(1, sideOf(pose.aim));
    HELD[actionState]?.(pen, pose);
  });
}

function rolling({ entity: { stage }, gaze, seconds, box }: Pose): Posture {
  const isRolling = stage === "action";
  return {
    isCurled: true,
    lean: 0,
    stretch: isRolling ? 1 : 0.8,
    spin: isRolling ? sideOf(gaze) * (2 + seconds * 20) : 0,
    eyes: "shut",
    feet: [],
    hands: [],
    scenery(pen) {
      pen.setLineDash([14, 8]);
      pen.rotate(sideOf(gaze) * seconds * 9);
      stroke(pen, oval(0, 0, Math.max(box.width, box.height) / 2 + 4), STAGES[stage].tint, 2.2);
    },
  };
}

/** What its action changes of the posture that its move gives it. */
export function postureOfAction(pose: Pose): Posture {
  const { actionState, stage } = pose.entity;
  if (isDead(pose))
    return { stretch: 0.45, lean: 0, spin: 0, eyes: "crossed", hands: [], scenery: undefined };
  if (actionState === "roll") return rolling(pose);
  if (actionState === "dash")
    return { eyes: "fierce", lean: 0.5 * sideOf(pose.gaze), stretch: 0.85 };
  if (actionState === "stunned")
    return { eyes: "crossed", lean: Math.cos(pose.seconds * 9) * 0.15 };
  if (actionState === "wield" || !HELD[actionState]) return {};
  const { thrust } = STAGES[stage];
  return { eyes: "fierce", lean: actionState === "block" ? 0 : thrust * Math.cos(pose.aim) };
}
