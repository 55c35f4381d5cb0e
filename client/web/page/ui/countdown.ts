import type { Client } from "../../src/index.js";
import { element } from "./dom.js";

const REFRESH_MS = 250;

/** Counts down to the server's stop, from when it says that it is draining. */
export function countDownDrains(client: Client, signal: AbortSignal): void {
  const line = element("countdown");
  let timer: number | undefined;
  const stop = () => {
    clearInterval(timer);
    line.hidden = true;
  };
  client.on("draining", ({ secondsLeft }) => {
    const deadline = performance.now() + secondsLeft * 1000;
    const show = () => {
      const left = Math.max(Math.ceil((deadline - performance.now()) / 1000), 1);
      line.textContent = `The server stops in ${left} ${left === 1 ? "second" : "seconds"}.`;
    };
    stop();
    show();
    line.hidden = false;
    timer = window.setInterval(show, REFRESH_MS);
  });
  // A server that is still draining says so again to whoever comes back.
  client.on("status", stop);
  signal.addEventListener("abort", stop);
}
