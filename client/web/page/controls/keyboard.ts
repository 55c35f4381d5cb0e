import { BINDINGS, pressedOf, type Reading } from "./bindings.js";

// By position on the keyboard, so that WASD is a cross on every layout.
const WEST = ["KeyA", "ArrowLeft"];
const EAST = ["KeyD", "ArrowRight"];
const NORTH = ["KeyW", "ArrowUp"];
const SOUTH = ["KeyS", "ArrowDown"];
const GAME_KEYS = new Set([WEST, EAST, NORTH, SOUTH, ...BINDINGS.map(({ keys }) => keys)].flat());

/** Whether the focused control has its own use for this key. */
export function isForControl(event: KeyboardEvent): boolean {
  const { target, code } = event;
  if (target instanceof HTMLInputElement) return target.type === "text" || code.startsWith("Arrow");
  return target instanceof HTMLButtonElement && (code === "Space" || code === "Enter");
}

/** Whether it is for the game, and not for the browser or the focused control. */
export function isForGame(event: KeyboardEvent): boolean {
  return !event.ctrlKey && !event.metaKey && !event.altKey && !isForControl(event);
}

export function watchKeyboard(changed: () => void, signal: AbortSignal): () => Reading {
  const down = new Set<string>();
  const press = (event: KeyboardEvent) => {
    if (!isForGame(event) || !GAME_KEYS.has(event.code)) return;
    event.preventDefault();
    down.add(event.code);
    changed();
  };
  const release = (event: KeyboardEvent) => {
    // macOS reports no release of a key that went up while Command was down.
    if (event.key === "Meta") down.clear();
    down.delete(event.code);
    changed();
  };
  const releaseAll = () => {
    down.clear();
    changed();
  };
  addEventListener("keydown", press, { signal });
  addEventListener("keyup", release, { signal });
  addEventListener("blur", releaseAll, { signal });
  // A menu takes the releases of keys. Over the game none opens, since the right button blocks.
  const menu = (event: Event) => {
    if (!event.defaultPrevented) releaseAll();
  };
  addEventListener("contextmenu", menu, { signal });

  return () => {
    const held = (keys: string[]) => Number(keys.some((key) => down.has(key)));
    return {
      stick: { x: held(EAST) - held(WEST), y: held(SOUTH) - held(NORTH) },
      buttons: pressedOf(({ keys }) => held(keys) === 1),
    };
  };
}
