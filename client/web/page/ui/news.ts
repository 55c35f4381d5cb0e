import type { Client } from "../../src/index.js";
import { element } from "./dom.js";

// The lines that are shown above the game: the banner, the countdown, and the news of a pause.

const REFRESH_MS = 250;

let bannerTimer: number | undefined;

/** In milliseconds: long enough to read it. */
export function readingTime(text: string): number {
  return Math.min(3000 + text.length * 50, 12_000);
}

/** Shows a line large, until it has been read or another comes. */
export function announce(text: string): void {
  const banner = Object.assign(element("banner"), { textContent: text, hidden: text === "" });
  clearTimeout(bannerTimer);
  bannerTimer = window.setTimeout(() => (banner.hidden = true), readingTime(text));
}

/** Counts down to the server's stop, from when it says that it is draining. */
export function countDownDrains(client: Client, signal: AbortSignal): void {
  const line = element("countdown");
  let timer: number | undefined;
  const stop = () => {
    clearInterval(timer);
    line.hidden = true;
  };
  client.on(
    "draining",
    ({ secondsLeft }) => {
      const deadline = performance.now() + secondsLeft * 1000;
      const show = () => {
        const left = Math.max(Math.ceil((deadline - performance.now()) / 1000), 1);
        line.textContent = `The server stops in ${left} ${left === 1 ? "second" : "seconds"}.`;
      };
      stop();
      show();
      line.hidden = false;
      timer = window.setInterval(show, REFRESH_MS);
    },
    signal,
  );
  // A server that is still draining says so again to whoever comes back.
  client.on("status", stop, signal);
  signal.addEventListener("abort", stop);
}

/** Says so for as long as the room waits for the server's store. */
export function showPauses(client: Client, signal: AbortSignal): void {
  const show = () => (element("paused").hidden = !client.paused);
  show();
  client.on("pause", show, signal);
}
