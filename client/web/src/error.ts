/** Why something failed or ended. docs/web-client.md lists the codes. */
export class SidestepError extends Error {
  override readonly name = "SidestepError";
  /** The HTTP status, if it is the answer to a request. */
  readonly status: number | undefined;

  constructor(
    /** Stable, such as "room_full". */
    readonly code: string,
    message: string,
    options?: ErrorOptions & { status?: number },
  ) {
    super(message, options);
    this.status = options?.status;
  }
}

/** The session has ended because the player has a seat in another room. */
export class Moved extends SidestepError {
  constructor(
    message: string,
    /** The server that has that seat. Empty for the same one. */
    readonly url = "",
  ) {
    super("moved", message);
  }
}

export function damaged(what: string): SidestepError {
  return new SidestepError("bad_response", `the map is damaged: ${what}`);
}

/** Undefined if it throws. */
export function attempt<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof SidestepError && error.code === code;
}

/** A request that times out is `unreachable`, with that as its cause. */
export function hasTimedOut(error: unknown): boolean {
  return [error, error instanceof Error && error.cause].some((it) => hasCode(it, "timed_out"));
}

const TRANSIENT_CODES = new Set([
  "connection_lost",
  "denied",
  "timed_out",
  "too_slow",
  "message_too_large",
  "unreachable",
  "bad_response", // As from a proxy whose server is away.
  "room_saved",
  "moved",
  // A game's backend may pass these on without their status.
  "draining",
  "too_many_joins",
  "too_many_connections",
]);

/** Whether trying again may help. An error that is not ours comes from reaching a game's backend. */
export function isTransient(error: unknown): boolean {
  if (!(error instanceof SidestepError)) return true;
  const { code, status = 0 } = error;
  return TRANSIENT_CODES.has(code) || status === 408 || status === 429 || status >= 500;
}
