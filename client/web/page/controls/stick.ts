const DEAD_ZONE = 0.2;
const FULL_TILT = 0.9;

/** A raw tilt, without the slack at its centre and its rim. */
export function stickOf(x: number, y: number): { stickX: number; stickY: number } {
  const length = Math.hypot(x, y);
  if (length <= DEAD_ZONE) return { stickX: 0, stickY: 0 };
  const scale = Math.min((length - DEAD_ZONE) / (FULL_TILT - DEAD_ZONE), 1) / length;
  return { stickX: x * scale, stickY: y * scale };
}
