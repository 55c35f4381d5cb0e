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

/**
 * Says what has gone wrong, and resolves if the player chooses to go on in their seat. It rejects
 * with `left` if they would rather start over. `trying` is given if the page is trying meanwhile,
 * and withdraws the offer when it is aborted.
 */
export async function offerToGoOn(seat: Seat, problem: string, trying?: AbortSignal) {
  trying?.throwIfAborted();
  const [panel, shown] = [element("offer"), new AbortController()];
  const { signal } = shown;
  element("go-on").replaceChildren("Continue as ", make("bdi", "", seat.name));
  element("still-trying").hidden = !trying;
  panel.hidden = false;
  showFirst(element("offer-problem"), problem);
  try {
    await new Promise((resolve, reject) => {
      const startOver = () => reject(new SidestepError("left", "the player started over"));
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
