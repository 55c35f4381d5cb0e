import { attempt } from "../../src/error.js";

// A browser may refuse storage altogether. The page then only forgets more.

type Store = "localStorage" | "sessionStorage";

/** Several games may share one origin, under different paths. */
const keyOf = (name: string) => `sidestep:${location.pathname}:${name}`;

export function recall(store: Store, name: string): string | undefined {
  return attempt(() => window[store].getItem(keyOf(name))) ?? undefined;
}

export function remember(store: Store, name: string, value: string | undefined): void {
  if (value === undefined) attempt(() => window[store].removeItem(keyOf(name)));
  else attempt(() => window[store].setItem(keyOf(name), value));
}
