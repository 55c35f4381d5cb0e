import { SidestepError } from "../error.js";

const FIRST_WAIT_MS = 200;
const LONGEST_WAIT_MS = 3000;

const TRANSIENT_CODES = new Set([
  "connection_lost",
  "denied",
  "timed_out",
  "too_slow",
  "message_too_large",
  "unreachable",
  "bad_response", // As from a proxy whose server is away.
  "room_saved",
  "draining",
  "too_many_joins",
  "too_many_connections",
]);

/** Whether trying again may help. An error that is not ours comes from reaching a game's backend. */
export function isTransient(error: unknown): boolean {
  return !(error instanceof SidestepError) || TRANSIENT_CODES.has(error.code);
}

/** Tries until it works, or throws the last error. */
export async function retry(attempt: () => Promise<void>, seconds: number, signal: AbortSignal) {
  const deadline = performance.now() + seconds * 1000;
  for (
    let waitMs = FIRST_WAIT_MS;
    !signal.aborted;
    waitMs = Math.min(waitMs * 2, LONGEST_WAIT_MS)
  ) {
    try {
      await attempt();
      return;
    } catch (error) {
      if (!isTransient(error) || performance.now() >= deadline) throw error;
    }
    // Spread out, so that a whole server's players do not come back in step.
    await new Promise((resolve) => setTimeout(resolve, waitMs * (0.5 + Math.random() / 2)));
  }
}
