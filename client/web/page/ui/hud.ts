import type { Client, Entity, Frame, World } from "../../src/index.js";
import { STAGES } from "../draw/figures/actions.js";
import { lobby, readLink, roomUrl } from "../link.js";
import { notice } from "./chat.js";
import { describeStates, shownProperties } from "./describe.js";
import { element, showPairs, showText } from "./dom.js";
import { announce } from "./news.js";

/** What frames the game: the connection's status, the place, the player's properties, the buttons. */
export function showHud(client: Client, signal: AbortSignal): void {
  const hud = element("hud");
  hud.hidden = false;
  signal.addEventListener("abort", () => (hud.hidden = true));
  announce("");
  showStatus(client);
  client.on("status", () => showStatus(client), signal);
  if (client.seat.recording) announce("This is a recording.");
  element("invite").addEventListener("click", () => void invite(client), { signal });
  element("leave").addEventListener("click", () => client.leave(), { signal });
  // A control that kept the focus after a click would take Space and the arrows from the game.
  const letGo = ({ detail }: MouseEvent) => {
    const focused = document.activeElement;
    if (detail > 0 && focused instanceof HTMLButtonElement) focused.blur();
  };
  hud.addEventListener("click", letGo, { signal });
}

/** `isArmed` says that the player has a weapon of the script's. */
export function updateHud(client: Client, frame: Frame, isArmed: boolean): void {
  const { seat, world, self, entities, following } = client;
  showVitals(frame.self, world, isArmed);
  const { level, camera } = frame;
  const area = level.areaAt(level.cellAt(camera));
  const where = [
    !seat.recording && seat.room,
    world.levels.length > 1 && level.name,
    area > 0 && world.areas[area]?.name,
  ];
  showText("room", where.filter(Boolean).join(" · "));

  const followed = entities.get(following);
  const subject = self ?? followed;
  const pairs = subject ? shownProperties(subject) : [];
  if (followed) pairs.unshift(["following", followed.name]);
  const carried = [...entities.values()].filter(({ container }) => container === self?.id);
  const names = carried.map(({ name, kind }) => name || kind.name);
  if (names.length > 0) pairs.push(["carrying", names.join(", ")]);
  const holder = self && entities.get(self.container);
  if (holder) pairs.push(["inside", holder.name || holder.kind.name]);
  showPairs(element("properties"), pairs);
}

/** The player's health and states, in a world where they are more than a walker. */
function showVitals(self: Entity | undefined, world: World, isArmed: boolean): void {
  const hasAbilities = world.playerButtons.length > 0;
  const isTelling = self !== undefined && (hasAbilities || isArmed || self.health < self.maxHealth);
  const vitals = element("vitals");
  if (vitals.hidden === isTelling) vitals.hidden = !isTelling;
  if (!isTelling) return;
  const { health, maxHealth, stage } = self;
  const meter = element("health", HTMLMeterElement);
  if (meter.max !== maxHealth || meter.value !== health) {
    const marks = { max: maxHealth, low: maxHealth / 4, high: maxHealth / 2, optimum: maxHealth };
    Object.assign(meter, marks, { value: health });
  }
  showText("health-text", String(health));
  const states = isArmed && !hasAbilities ? "" : describeStates(self);
  showText("states", health > 0 ? states : "down");
  element("states").style.color = stage === "none" ? "" : STAGES[stage].tint;
}

function showStatus({ status, seat }: Client): void {
  const isAway = status === "reconnecting" || status === "moving";
  const away = status === "moving" ? "Moving…" : "Reconnecting…";
  const watching = seat.recording ? "Watching a recording" : "Watching";
  const text = isAway ? away : seat.spectator ? watching : "Connected";
  Object.assign(element("status"), { className: status, textContent: text });
  element("world").classList.toggle("stale", isAway);
  if (status === "connected") void offerInvite();
}

/** Only once it is known that a link is enough to get in. */
async function offerInvite(): Promise<void> {
  const server = await lobby.info().catch(() => undefined);
  if (server) element("invite").hidden = server.needs_join_key;
}

async function invite({ seat }: Client): Promise<void> {
  const url = roomUrl(seat, readLink().from).href;
  const code = seat.private ? ` Its code is ${seat.room}.` : "";
  try {
    await navigator.clipboard.writeText(url);
    announce(`Link copied. It brings a friend into this room.${code}`);
  } catch {
    // Only secure pages have a clipboard.
    announce(`Send a friend this page's address, to bring them into this room.${code}`);
  }
  notice(url);
}
