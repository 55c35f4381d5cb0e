// A browser may refuse storage altogether. The page then only forgets more.

type Store = "localStorage" | "sessionStorage";

/** Several games may share one origin, under different paths. */
const keyOf = (name: string) => `sidestep:${location.pathname}:${name}`;

export function recall(store: Store, name: string): string | undefined {
  try {
    return window[store].getItem(keyOf(name)) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(store: Store, name: string, value: string | undefined): void {
  try {
    if (value === undefined) window[store].removeItem(keyOf(name));
    else window[store].setItem(keyOf(name), value);
  } catch {
    return;
  }
}
