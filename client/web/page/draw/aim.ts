import { centreOf } from "./geometry.js";
import type { Drawing } from "./painter.js";
import { aside, fill, oval } from "./pen.js";
import { stopsSight } from "./sight.js";

/** In tiles. */
const AIM_LENGTH = 5;
const AIM_DOTS = 14;

/** In CSS pixels: dots along the player's aim, as far as the first wall. */
export function drawAim({ pen, camera, projection, frame, sprites, aim }: Drawing): void {
  const { self, level } = frame;
  const own = self && sprites.get(self.id)?.place;
  if (aim === undefined || !self || !own || self.health <= 0) return;
  const [origin, middle] = [centreOf(self), centreOf(own)];
  const spacing = (AIM_LENGTH * level.tile.width) / AIM_DOTS;
  aside(pen, () => {
    for (let dot = 0; dot < AIM_DOTS; ++dot) {
      const away = self.width * 0.8 + dot * spacing;
      const way = { x: Math.cos(aim) * away, y: Math.sin(aim) * away };
      const cell = level.cellAt({ x: origin.x + way.x, y: origin.y + way.y });
      if (stopsSight(level.kindAt(cell))) return;
      const step = projection.at(way);
      const { x, y } = camera.onScreen({ x: middle.x + step.x, y: middle.y + step.y });
      pen.globalAlpha = 0.9 * (1 - dot / AIM_DOTS);
      fill(pen, oval(x, y, 3), "rgb(22 27 38 / 0.6)");
      fill(pen, oval(x, y, 1.8), "#fff");
    }
  });
}
