import { element } from "./dom.js";

let timer: number | undefined;

/** In milliseconds: long enough to read it. */
export function readingTime(text: string): number {
  return Math.min(3000 + text.length * 50, 12_000);
}

/** Shows a line large, until it has been read or another comes. */
export function announce(text: string): void {
  const banner = Object.assign(element("banner"), { textContent: text, hidden: text === "" });
  clearTimeout(timer);
  timer = window.setTimeout(() => (banner.hidden = true), readingTime(text));
}
