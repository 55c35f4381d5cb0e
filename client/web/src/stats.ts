/** Counts are totals since joining, through any reconnections. */
export class Stats {
  /** From sending an input to hearing that the server has it. It includes up to a tick's wait. */
  roundTripMs = 0;
  /** How far behind the snapshots other entities are shown. */
  interpolationMs = 0;
  /** Inputs waiting at the server. */
  inputDepth = 0;
  /** Packets' bytes, without WebSocket or TCP headers. */
  bytesDown = 0;
  bytesUp = 0;
  snapshots = 0;
  /** Snapshots that showed the prediction to be wrong. */
  corrections = 0;
  /** Ticks for which the server repeated or dropped an input. */
  lateInputs = 0;
}
