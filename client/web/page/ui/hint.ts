import type { Client } from "../../src/index.js";
import { type Binding, bindingsOf } from "../controls/bindings.js";
import { gamepads } from "../controls/gamepad.js";
import { isForControl } from "../controls/keyboard.js";
import { convention } from "../state/conventions.js";
import { element, make, showChildren } from "./dom.js";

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

/** Lists the controls that this world has. Call what it returns once the player has got going. */
export function showHint(client: Client, signal: AbortSignal): () => void {
  const list = element("hint");
  let isRetired = false;
  let timer: number | undefined;
  const write = () => showChildren(list, linesFor(client));
  const toggle = () => {
    clearTimeout(timer);
    list.hidden = !list.hidden;
    isRetired = true;
  };
  const key = (event: KeyboardEvent) => {
    if (event.code === "KeyH" && !isForControl(event)) toggle();
  };
  list.hidden = false;
  write();
  client.on("change", ({ table }) => table !== "entity" && write(), signal);
  signal.addEventListener("abort", () => clearTimeout(timer));
  addEventListener("gamepadconnected", write, { signal });
  addEventListener("gamepaddisconnected", write, { signal });
  element("help").addEventListener("click", toggle, { signal });
  addEventListener("keydown", key, { signal });
  return () => {
    if (!isRetired) timer = window.setTimeout(() => (list.hidden = true), RETIRE_MS);
    isRetired = true;
  };
}

function linesFor(client: Client): HTMLElement[] {
  const isSpectator = client.seat.spectator;
  const hasPad = gamepads().length > 0;
  const verb = isSpectator ? "look around" : "walk";
  const offered = bindingsOf(client);
  const weapon = offered.find(({ isAimed }) => isAimed);
  const canChat = client.seat.chat !== false;
  const buttons = offered.map((it) =>
    line(hasPad ? [PAD_BUTTONS[it.pad] ?? ""] : keysOf(it), it.label),
  );
  const walking =
    client.world.kind === "side-view" && !isSpectator
      ? [line(["A", "D"], "run"), line(["W", "S"], "climb, swim")]
      : [line(["W", "A", "S", "D"], verb)];
  return [
    ...(hasPad ? [line(["Stick"], "move")] : walking),
    ...(weapon && hasPad ? [line(["Right stick"], "aim")] : []),
    ...buttons,
    ...(canChat ? [line(["Enter"], "chat")] : []),
    ...(canChat && convention(client, "team_chat") ? [line(["T"], "team chat")] : []),
    line([], `Drag anywhere to ${verb}`, "for-touch"),
    ...(weapon ? [line([], `Drag “${weapon.label}” to aim`, "for-touch")] : []),
  ];
}
