import type { Frame } from "../../src/index.js";

/**
 * Puts each entity that is `held_by` another at that one's shoulder. A script can only put it where
 * the server has the holder, which is behind where a predicted player is drawn.
 */
export function withHeldThings(frame: Frame): Frame {
  if (frame.entities.every(({ properties }) => properties.held_by === undefined)) return frame;
  const byId = new Map<unknown, Frame["self"]>(frame.entities.map((it) => [it.id, it]));
  const entities = frame.entities.map((held) => {
    const holder = byId.get(held.properties.held_by);
    if (!holder || held === frame.self) return held;
    const x = holder.x + holder.width * 1.1 - held.width / 2;
    const y = holder.y + holder.height * 0.7 - held.height;
    return { ...held, x, y, elevation: holder.elevation };
  });
  return { ...frame, entities };
}
