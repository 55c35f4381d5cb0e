import type { TestContext } from "node:test";

import { ROOT, run } from "./server.js";

export const DESKTOP = { viewport: { width: 1000, height: 640 } };

/** The address of a server that hosts games/skirmish. Players start at about 196, 260. */
export async function serveSkirmish(t: TestContext): Promise<string> {
  return (await run(t, [`${ROOT}/client/web/test/games/skirmish/game.toml`])).url;
}
