import type { Client, Frame, Hit } from "../src/index.js";
import type { ShownHit } from "./draw/scene.js";

const SHOWN_MS = 900;
/** A hidden page draws nothing, and still hears of hits. */
const MOST_HITS = 64;

/** The hits that are worth drawing. */
export class RecentHits {
  #hits: { hit: Hit; since?: number }[] = [];

  constructor(client: Client) {
    client.on("hit", (hit) => (this.#hits = [...this.#hits, { hit }].slice(-MOST_HITS)));
  }

  /** A hit between others waits until they are shown at its tick. */
  showing({ tick, self }: Frame, now: number): ShownHit[] {
    for (const entry of this.#hits) {
      const { hit } = entry;
      if (hit.tick <= tick || hit.target === self?.id || hit.attacker === self?.id)
        entry.since ??= now;
    }
    this.#hits = this.#hits.filter(({ since = now }) => now - since < SHOWN_MS);
    return this.#hits.flatMap(({ hit, since }) =>
      since === undefined ? [] : [{ ...hit, age: (now - since) / SHOWN_MS }],
    );
  }
}
