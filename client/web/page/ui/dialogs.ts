import { hasCode } from "../../src/error.js";
import { type Seat, SidestepError } from "../../src/index.js";
import { element, make } from "./dom.js";

/** Long enough for a player who was clicking or tapping to stop. */
const GUARD_MS = 800;

/**
 * Shows a problem at the top of its dialog, so that it is read before anything else is done. It
 * takes the focus, since the keys that the player was pressing would otherwise work the dialog.
 */
export function showFirst(line: HTMLElement, problem: string): void {
  Object.assign(line, { textContent: problem, hidden: false });
  line.focus();
  const dialog = line.closest(".dialog");
  dialog?.classList.add("guarded");
  setTimeout(() => dialog?.classList.remove("guarded"), GUARD_MS);
}

/** Whether another window has, or may have, this one's player. */
export function isElsewhere(why: unknown): boolean {
  return hasCode(why, "displaced") || hasCode(why, "in_use");
}

/**
 * Says what has gone wrong, and resolves if the player chooses to go on in their seat. It rejects
 * with `left` if they would rather start over, and with `someone_else` if `mayBeAnother` and they
 * choose that. `trying` is given if the page is trying meanwhile, and withdraws the offer when it is
 * aborted.
 */
export async function offerToGoOn(
  seat: Seat,
  problem: string,
  { trying, mayBeAnother = false }: { trying?: AbortSignal; mayBeAnother?: boolean },
) {
  trying?.throwIfAborted();
  const [panel, shown] = [element("offer"), new AbortController()];
  const { signal } = shown;
  element("go-on").replaceChildren("Continue as ", make("bdi", "", seat.name));
  element("still-trying").hidden = !trying;
  element("someone-else").hidden = !mayBeAnother;
  panel.hidden = false;
  showFirst(element("offer-problem"), problem);
  try {
    await new Promise((resolve, reject) => {
      const startOver = () => reject(new SidestepError("left", "the player started over"));
      const beAnother = () =>
        reject(new SidestepError("someone_else", "the player chose to be another"));
      element("someone-else").addEventListener("click", beAnother, { signal });
      element("go-on").addEventListener("click", resolve, { signal });
      element("start-over").addEventListener("click", startOver, { signal });
      trying?.addEventListener("abort", () => reject(trying.reason as Error), { signal });
    });
  } finally {
    shown.abort();
    element("offer-problem").textContent = "";
    panel.hidden = true;
  }
}
