/** Why something failed or ended. docs/web-client.md lists the codes. */
export class SidestepError extends Error {
  override readonly name = "SidestepError";

  constructor(
    /** Stable, such as "room_full". */
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
