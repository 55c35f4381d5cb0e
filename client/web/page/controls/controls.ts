import type { Client, Input, Point } from "../../src/index.js";
import type { Projection } from "../draw/projection.js";
import type { Stage } from "../draw/stage.js";
import { type Offered, type Reading, watchBindings } from "./bindings.js";
import { gamepads, readGamepad } from "./gamepad.js";
import { watchKeyboard } from "./keyboard.js";
import { watchMouse } from "./mouse.js";
import { showButtons, watchStick } from "./touch.js";

/**
 * Gives the client what all the devices say, as one input, whenever a key or a finger moves.
 * Gamepads tell of no change, so call what it returns in every frame too. That gives the
 * aim, if the player has a weapon of the script's.
 */
export function steerBy(stage: Stage, client: Client, walked: () => void, signal: AbortSignal) {
  const readKeyboard = watchKeyboard(steer, signal);
  const readMouse = watchMouse(stage.canvas, steer, signal);
  const readStick = watchStick(stage.canvas, steer, signal);
  let offered: Offered[] = [];
  let readButtons: () => Reading;
  const isArmed = () => offered.some(({ isAimed }) => isAimed);
  watchBindings(
    client,
    (latest) => {
      offered = latest;
      readButtons = showButtons(offered, steer);
      stage.canvas.classList.toggle("armed", isArmed());
    },
    signal,
  );
  document.addEventListener("visibilitychange", steer, { signal });
  let lastAim = Math.PI / 2;

  function read(): Input {
    const { playerOnScreen, projection } = stage;
    const touch: Reading = { stick: readStick(), ...readButtons() };
    const pads = gamepads().map((pad) => readGamepad(pad, offered));
    const readings = [readKeyboard(), touch, ...pads, readMouse(playerOnScreen)];
    const tilt = readings.find(({ stick }) => Boolean(stick?.x) || Boolean(stick?.y))?.stick;
    const stick = turned(tilt ?? { x: 0, y: 0 }, projection);
    const pointed = readings.find(({ aim }) => aim !== undefined)?.aim;
    const aim = pointed && angleOf(projection.onGround(pointed));
    if (tilt) walked();
    lastAim = aim ?? (tilt ? angleOf(stick) : lastAim);
    const pressed = readings.flatMap(({ buttons }) => buttons);
    return {
      stickX: stick.x,
      stickY: stick.y,
      buttons: pressed.filter((it) => client.world.buttons.includes(it)),
      // States know what to do without an aim. A script is always given one.
      aim: client.world.playerButtons.length > 0 && !isArmed() ? aim : lastAim,
    };
  }

  function steer(): number | undefined {
    // A hidden page draws no frames, so it would never see a gamepad being let go.
    client.setInput(document.hidden ? {} : read());
    return isArmed() ? lastAim : undefined;
  }
  return steer;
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
