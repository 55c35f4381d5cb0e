import { type Client, SidestepError } from "../../src/index.js";
import { heldMenuButton } from "../controls/gamepad.js";
import { isForGame } from "../controls/keyboard.js";
import { convention } from "../state/conventions.js";
import { notice } from "./chat.js";
import { cut } from "./describe.js";
import { element, make, showChildren } from "./dom.js";
import { explainRefusal } from "./words.js";

const MOST_LABEL = 40;

export interface Action {
  label: string;
  run(): void;
}

/** Those that the script offers a player. */
export function actionsOf(client: Client): Action[] {
  return (convention(client, "actions") ?? []).map(({ label, send, value }) => ({
    label,
    run: () => client.send(send, value),
  }));
}

/**
 * A row of buttons, which the digits and a gamepad press too. Call what it returns in every frame.
 */
export function showActions(offered: () => Action[], signal: AbortSignal): () => void {
  const row = element("actions");
  // What is pressed is what was on the screen, whatever has been offered since.
  let actions: Action[] = [];
  let held = heldMenuButton();
  const click = ({ target }: Event) => {
    const at = [...row.children].findIndex((it) => target instanceof Node && it.contains(target));
    perform(actions[at]);
  };
  const key = (event: KeyboardEvent) => {
    const [, digit] = /^(?:Digit|Numpad)(\d)$/.exec(event.code) ?? [];
    if (digit && !event.repeat && isForGame(event)) perform(actions[Number(digit) - 1]);
  };
  row.addEventListener("click", click, { signal });
  addEventListener("keydown", key, { signal });
  return () => {
    const was = held;
    held = heldMenuButton();
    if (held !== was) perform(actions[held]);
    actions = offered();
    showChildren(row, actions.map(buttonFor));
  };
}

function buttonFor({ label }: Action, at: number): HTMLElement {
  const key = make("kbd", "for-keys", String(at + 1));
  key.setAttribute("aria-hidden", "true");
  const words = make("bdi", "", cut(label, MOST_LABEL));
  return make("button", at === 0 ? "panel primary" : "panel", key, words);
}

/** It tells the player if the message cannot be sent. */
export function perform(action: Pick<Action, "run"> | undefined): void {
  try {
    action?.run();
  } catch (error) {
    if (!(error instanceof SidestepError)) throw error;
    notice(explainRefusal(error.code));
  }
}
