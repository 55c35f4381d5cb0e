import type { Client, Input, Point } from "../../src/index.js";
import type { Projection } from "../draw/projection.js";
import { bindingsOf, type Reading } from "./bindings.js";
import { readGamepads } from "./gamepad.js";
import { watchKeyboard } from "./keyboard.js";
import { watchMouse } from "./mouse.js";
import { showButtons, watchStick } from "./touch.js";

/**
 * Reads every device at once, as one input, given where the player is on screen in CSS pixels.
 * `changed` is called as keys and fingers move. Gamepads say nothing, so read every frame too.
 */
export function watchControls(
  surface: HTMLElement,
  { world, seat }: Client,
  changed: () => void,
  signal: AbortSignal,
): (player: Point, projection: Projection) => Input {
  const readKeyboard = watchKeyboard(changed, signal);
  const readMouse = watchMouse(surface, changed, signal);
  const readStick = watchStick(surface, changed, signal);
  const touched = showButtons(seat.spectator ? [] : bindingsOf(world), changed);
  let lastAim = Math.PI / 2;

  return (player, projection) => {
    const touch: Reading = { ...readStick(), buttons: [...touched] };
    const readings = [readKeyboard(), touch, ...readGamepads(), readMouse(player)];
    const { stickX = 0, stickY = 0 } =
      readings.find((it) => Boolean(it.stickX) || Boolean(it.stickY)) ?? {};
    const stick = turned({ x: stickX, y: stickY }, projection);
    const pointed = readings.find(({ aim }) => aim !== undefined)?.aim;
    const aim = pointed && angleOf(projection.onGround(pointed));
    if (stickX !== 0 || stickY !== 0) lastAim = angleOf(stick);
    lastAim = aim ?? lastAim;
    return {
      stickX: stick.x,
      stickY: stick.y,
      buttons: readings
        .flatMap(({ buttons }) => buttons)
        .filter((it) => world.buttons.includes(it)),
      // States know what to do without an aim. A script is always given one.
      aim: world.playerButtons.length > 0 ? aim : lastAim,
    };
  };
}

function angleOf({ x, y }: Point): number {
  return Math.atan2(y, x);
}

/** Turned and not stretched: up goes up the screen, and two keys together go along the grid. */
function turned({ x, y }: Point, projection: Projection): Point {
  const angle = angleOf(projection.onGround({ x: 1, y: 0 }));
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return { x: x * cos - y * sin, y: x * sin + y * cos };
}
