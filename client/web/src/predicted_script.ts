import * as api from "./generated/core.js";

/** How the room's predicted script fares in this client. */
export interface PredictedScript {
  /**
   * "stopped": it did not load or has passed a limit, so its rules are seen as corrections.
   * "unused": the client is not predicting, or is about to fetch Lua.
   */
  state: "none" | "running" | "stopped" | "unused";
  /** Its last failure since it was loaded, or "". */
  problem: string;
}

export const NO_SCRIPT: PredictedScript = { state: "none", problem: "" };

export const SCRIPT_STATES: Partial<Record<number, PredictedScript["state"]>> = {
  [api.SCRIPT_RUNNING]: "running",
  [api.SCRIPT_STOPPED]: "stopped",
  [api.SCRIPT_UNUSED]: "unused",
};
