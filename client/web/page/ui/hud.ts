import { type Client, type Frame, Lobby } from "../../src/index.js";
import { homeUrl, roomUrl } from "../link.js";
import { announce } from "./banner.js";
import type { Chat } from "./chat.js";
import { shownProperties } from "./describe.js";
import { element, showPairs, showText } from "./dom.js";
import { showVitals } from "./vitals.js";

/** What frames the game: the connection's status, the place, the player's properties, the buttons. */
export class Hud {
  constructor(
    private readonly client: Client,
    private readonly chat: Chat,
    signal: AbortSignal,
  ) {
    const hud = element("hud");
    hud.hidden = false;
    signal.addEventListener("abort", () => (hud.hidden = true));
    announce("");
    this.#showStatus();
    client.on("status", () => this.#showStatus());
    if (client.seat.recording) announce("This is a recording.");
    element("invite").addEventListener("click", () => void this.#invite(), { signal });
    element("leave").addEventListener("click", () => client.leave(), { signal });
    // A control that kept the focus after a click would take Space and the arrows from the game.
    const letGo = ({ target, detail }: MouseEvent) => {
      if (detail > 0 && target instanceof HTMLElement && target.id !== "say") target.blur();
    };
    hud.addEventListener("click", letGo, { signal });
  }

  update({ level, camera, self: shown }: Frame): void {
    showVitals(shown, this.client.world);
    const { seat, world, self, entities } = this.client;
    const area = level.areaAt(level.cellAt(camera));
    const where = [
      !seat.recording && seat.room,
      world.levels.length > 1 && level.name,
      area > 0 && world.areas[area]?.name,
    ];
    showText("room", where.filter(Boolean).join(" · "));

    const pairs = self ? shownProperties(self) : [];
    const carried = [...entities.values()].filter(({ container }) => container === self?.id);
    const names = carried.map(({ name, kind }) => name || kind.name);
    if (names.length > 0) pairs.push(["carrying", names.join(", ")]);
    const holder = self && entities.get(self.container);
    if (holder) pairs.push(["inside", holder.name || holder.kind.name]);
    showPairs(element("properties"), pairs);
  }

  #showStatus(): void {
    const { status, seat } = this.client;
    const isAway = status === "reconnecting";
    const watching = seat.recording ? "Watching a recording" : "Watching";
    const text = isAway ? "Reconnecting…" : seat.spectator ? watching : "Connected";
    Object.assign(element("status"), { className: status, textContent: text });
    element("world").classList.toggle("stale", isAway);
    if (status === "connected") void this.#offerInvite();
  }

  /** Only once it is known that a link is enough to get in. */
  async #offerInvite(): Promise<void> {
    const server = await new Lobby(homeUrl()).info().catch(() => undefined);
    if (server) element("invite").hidden = server.needs_join_key;
  }

  async #invite(): Promise<void> {
    const url = roomUrl(this.client.seat).href;
    try {
      await navigator.clipboard.writeText(url);
      announce("Link copied. It brings a friend into this room.");
    } catch {
      // Only secure pages have a clipboard.
      announce("Send a friend this page's address.");
    }
    this.chat.notice(url);
  }
}
