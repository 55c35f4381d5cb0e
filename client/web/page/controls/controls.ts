import type { Input, Point } from "../../src/index.js";
import { readGamepads } from "./gamepad.js";
import { Keyboard } from "./keyboard.js";
import { TouchControls } from "./touch.js";

/** Every device at once, as one input. */
export class Controls {
  readonly #keyboard: Keyboard;
  readonly #touch: TouchControls;
  #mouse: Point | undefined;
  #aim = Math.PI / 2;

  /** `changed` is called as keys and fingers move. Gamepads say nothing, so read every frame too. */
  constructor(surface: HTMLElement, changed: () => void, signal: AbortSignal) {
    this.#keyboard = new Keyboard(changed, signal);
    this.#touch = new TouchControls(surface, changed, signal);
    const point = (event: PointerEvent) => {
      const isAiming = event.pointerType === "mouse" && event.type === "pointermove";
      this.#mouse = isAiming ? { x: event.clientX, y: event.clientY } : undefined;
    };
    surface.addEventListener("pointermove", point, { signal });
    surface.addEventListener("pointerleave", point, { signal });
  }

  /** `player` is where the player is on screen, in CSS pixels. */
  read(player: Point): Input {
    const readings = [this.#keyboard.read(), this.#touch.read(), ...readGamepads()];
    const { stickX = 0, stickY = 0 } =
      readings.find((it) => it.stickX !== 0 || it.stickY !== 0) ?? {};
    if (stickX !== 0 || stickY !== 0) this.#aim = Math.atan2(stickY, stickX);
    if (this.#mouse) this.#aim = Math.atan2(this.#mouse.y - player.y, this.#mouse.x - player.x);
    this.#aim = readings.find(({ aim }) => aim !== undefined)?.aim ?? this.#aim;
    const buttons = readings.reduce((bits, reading) => bits | (reading.buttons ?? 0), 0);
    return { stickX, stickY, buttons, aim: this.#aim };
  }
}
