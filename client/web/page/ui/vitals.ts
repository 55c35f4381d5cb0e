import type { Entity, World } from "../../src/index.js";
import { describeStates } from "./describe.js";
import { element, showText } from "./dom.js";

/** The player's health and states, in a world where they are more than a walker. */
export function showVitals(self: Entity | undefined, world: World): void {
  const isTelling =
    self !== undefined && (world.playerButtons.length > 0 || self.health < self.maxHealth);
  const vitals = element("vitals");
  if (vitals.hidden === isTelling) vitals.hidden = !isTelling;
  if (!isTelling) return;
  const { health, maxHealth, stage } = self;
  const meter = element("health", HTMLMeterElement);
  if (meter.max !== maxHealth || meter.value !== health) {
    const marks = { max: maxHealth, low: maxHealth / 4, high: maxHealth / 2, optimum: maxHealth };
    Object.assign(meter, marks, { value: health });
  }
  showText("health-text", String(health));
  showText("states", health > 0 ? describeStates(self) : "down");
  if (element("states").className !== stage) element("states").className = stage;
}
