import { SidestepError } from "../error.js";

/**
 * Runs `work`, and rejects with `timed_out` once it has shown no progress for `ms`. Its signal is
 * aborted then, or when `outer` is; it is not waited for, even if it ignores that.
 */
export async function withTimeout<Value>(
  ms: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal, progress: () => void) => Promise<Value>,
): Promise<Value> {
  outer?.throwIfAborted();
  const inner = new AbortController();
  const aborted = new Promise<never>((_, reject) => {
    inner.signal.addEventListener("abort", () => reject(inner.signal.reason as Error));
  });
  let timer: ReturnType<typeof setTimeout> | undefined;
  const progress = () => {
    clearTimeout(timer);
    timer = setTimeout(() => inner.abort(new SidestepError("timed_out", "no answer came")), ms);
  };
  // `AbortSignal.any` came only with Chrome 116 and Safari 17.4.
  const follow = () => inner.abort(outer?.reason);
  outer?.addEventListener("abort", follow);
  progress();
  try {
    return await Promise.race([aborted, work(inner.signal, progress)]);
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener("abort", follow);
  }
}

/** Resolves after `ms`, or as soon as `signal` is aborted. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", wake);
  });
}
