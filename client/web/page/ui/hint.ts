import type { World } from "../../src/index.js";
import { type Binding, bindingsOf } from "../controls/bindings.js";
import { readGamepads } from "../controls/gamepad.js";
import { isForControl } from "../controls/keyboard.js";
import { element, make } from "./dom.js";

const PAD_BUTTONS = "A B X Y LB RB LT RT Back Start L3 R3".split(" ");
/** Long enough to have read it after the first step. */
const RETIRE_MS = 8000;
const MOUSE_BUTTONS: Partial<Record<number, string>> = { 1: "Click", 2: "Right click" };

function keysOf({ keys: [key = ""], mouse = 0 }: Binding): string[] {
  const click = MOUSE_BUTTONS[mouse];
  return [key.replace(/^Key|Left$/, ""), ...(click ? [click] : [])];
}

function line(keys: string[], does: string, className = "for-keys"): HTMLElement {
  return make("li", className, ...keys.map((key) => make("kbd", "", key)), ` ${does}`);
}

/** The list of the controls that this world has. */
export class Hint {
  readonly #list = element("hint");
  #isRetired = false;
  #timer: number | undefined;

  constructor(
    private readonly world: World,
    private readonly isSpectator: boolean,
    signal: AbortSignal,
  ) {
    this.#list.hidden = false;
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
    this.#write();
    addEventListener("gamepadconnected", () => this.#write(), { signal });
    addEventListener("gamepaddisconnected", () => this.#write(), { signal });
    element("help").addEventListener("click", () => this.#toggle(), { signal });
    const key = (event: KeyboardEvent) => {
      if (event.code === "KeyH" && !isForControl(event)) this.#toggle();
    };
    addEventListener("keydown", key, { signal });
  }

  /** Lets it go, now that the player has got going. */
  retire(): void {
    if (this.#isRetired) return;
    this.#timer = window.setTimeout(() => (this.#list.hidden = true), RETIRE_MS);
    this.#isRetired = true;
  }

  #toggle(): void {
    clearTimeout(this.#timer);
    this.#list.hidden = !this.#list.hidden;
    this.#isRetired = true;
  }

  #write(): void {
    const { world, isSpectator } = this;
    const hasPad = readGamepads().length > 0;
    const verb = isSpectator ? "look around" : "walk";
    const buttons = (isSpectator ? [] : bindingsOf(world)).map((it) =>
      line(hasPad ? [PAD_BUTTONS[it.pad] ?? ""] : keysOf(it), it.label),
    );
    const walking =
      world.kind === "side-view" && !isSpectator
        ? [line(["A", "D"], "run"), line(["W", "S"], "climb, swim")]
        : [line(["W", "A", "S", "D"], verb)];
    this.#list.replaceChildren(
      ...(hasPad ? [line(["Stick"], "move")] : walking),
      ...buttons,
      line(["Enter"], "chat"),
      line([], `Drag anywhere to ${verb}`, "for-touch"),
    );
  }
}
