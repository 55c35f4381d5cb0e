import type { Client, Input, Point, World } from "../../src/index.js";
import type { Projection } from "../draw/projection.js";
import { bindingsOf } from "./bindings.js";
import { readGamepads } from "./gamepad.js";
import { Keyboard } from "./keyboard.js";
import { Mouse } from "./mouse.js";
import { TouchControls } from "./touch.js";

/** Every device at once, as one input. */
export class Controls {
  readonly #keyboard: Keyboard;
  readonly #mouse: Mouse;
  readonly #touch: TouchControls;
  readonly #world: World;
  #lastAim = Math.PI / 2;

  /** `changed` is called as keys and fingers move. Gamepads say nothing, so read every frame too. */
  constructor(
    surface: HTMLElement,
    { world, seat }: Client,
    changed: () => void,
    signal: AbortSignal,
  ) {
    this.#world = world;
    this.#keyboard = new Keyboard(changed, signal);
    this.#mouse = new Mouse(surface, changed, signal);
    this.#touch = new TouchControls(
      surface,
      seat.spectator ? [] : bindingsOf(world),
      changed,
      signal,
    );
  }

  /** `player` is where the player is on screen, in CSS pixels. */
  read(player: Point, projection: Projection): Input {
    const readings = [
      this.#keyboard.read(),
      this.#touch.read(),
      ...readGamepads(),
      this.#mouse.read(player),
    ];
    const { stickX = 0, stickY = 0 } =
      readings.find((it) => Boolean(it.stickX) || Boolean(it.stickY)) ?? {};
    const stick = turned({ x: stickX, y: stickY }, projection);
    const pointed = readings.find(({ aim }) => aim !== undefined)?.aim;
    const aim = pointed && angleOf(projection.onGround(pointed));
    if (stickX !== 0 || stickY !== 0) this.#lastAim = angleOf(stick);
    this.#lastAim = aim ?? this.#lastAim;
    return {
      stickX: stick.x,
      stickY: stick.y,
      buttons: readings
        .flatMap(({ buttons }) => buttons)
        .filter((it) => this.#world.buttons.includes(it)),
      // States know what to do without an aim. A script is always given one.
      aim: this.#world.playerButtons.length > 0 ? aim : this.#lastAim,
    };
  }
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
