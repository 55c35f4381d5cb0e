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
