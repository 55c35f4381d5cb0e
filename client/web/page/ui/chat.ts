import { type Client, type Plain, SidestepError } from "../../src/index.js";
import { isForControl, isForGame } from "../controls/keyboard.js";
import { colourOfPlayer } from "../draw/colours.js";
import { colourOf } from "../draw/figures/entities.js";
import { tracerIn } from "../draw/tracers.js";
import { convention } from "../state/conventions.js";
import { describe, wordsOf } from "./describe.js";
import { element, make } from "./dom.js";
import { announce, readingTime } from "./news.js";
import { explainRefusal } from "./words.js";

const MOST_LINES = 100;
/** Of a message that is not words. */
const MOST_LETTERS = 2000;
const FADE_MS = 15_000;

const log = element("log");
const field = element("say", HTMLInputElement);

/**
 * Starts the log of what players and the script say, and the line to type in. Returns what each
 * entity has just said, by id, which it keeps up to date.
 */
export function openChat(client: Client, signal: AbortSignal) {
  const speech = new Map<number, { text: string }>();
  log.replaceChildren();
  client.on(
    "chat",
    ({ name, text, entity, spectator }) => {
      const who = addLine("chat", name, text);
      if (entity !== 0) {
        const speaker = client.entities.get(entity);
        who.style.color = speaker ? colourOf(speaker) : colourOfPlayer(entity);
        const words = { text };
        speech.set(entity, words);
        setTimeout(() => {
          if (speech.get(entity) === words) speech.delete(entity);
        }, readingTime(text));
      } else if (spectator) {
        // Anyone may watch under any name, even a player's.
        who.before(make("span", "tag", "spectator"));
      }
    },
    signal,
  );
  client.on(
    "message",
    ({ name, value }) => {
      if (tracerIn({ name, value })) return;
      const words = wordsOf(value);
      if (words !== undefined) announce(words);
      addLine("script", name, words ?? describe(value, MOST_LETTERS));
    },
    signal,
  );
  client.on("refusal", ({ code }) => notice(explainRefusal(code)), signal);
  element("speaking").hidden = client.seat.chat === false;
  if (client.seat.chat !== false) openField(client, signal);
  return speech;
}

function openField(client: Client, signal: AbortSignal): void {
  element("chat").addEventListener("submit", (event) => submit(client, event), { signal });
  field.addEventListener("focus", showNewest, { signal });
  addEventListener("keydown", openOrClose, { signal });

  const toTeam = element("say-to-team");
  const offer = () => (toTeam.hidden = !convention(client, "team_chat"));
  const begin = (event: Event) => {
    const prefix = convention(client, "team_chat");
    if (!prefix) return;
    event.preventDefault();
    if (!field.value.startsWith(prefix)) field.value = prefix + field.value;
    field.focus();
  };
  const key = (event: KeyboardEvent) => {
    if (event.code === "KeyT" && isForGame(event)) begin(event);
  };
  offer();
  client.on("change", offer, signal);
  toTeam.addEventListener("click", begin, { signal });
  addEventListener("keydown", key, { signal });
}

export function notice(text: string): void {
  addLine("notice", "", text).remove();
}

/** Returns the speaker's name. Each part is isolated, so that right-to-left text stays in it. */
function addLine(style: string, name: string, text: string): HTMLElement {
  const who = make("bdi", "who", name);
  const line = make("li", style, who, make("bdi", "", text));
  log.append(line);
  if (log.children.length > MOST_LINES) log.firstChild?.remove();
  showNewest();
  setTimeout(() => line.classList.add("old"), FADE_MS);
  return who;
}

function showNewest(): void {
  log.scrollTop = log.scrollHeight;
}

function openOrClose(event: KeyboardEvent): void {
  if (event.key === "Escape") field.blur();
  if (isForControl(event) || event.repeat) return;
  if (event.key === "Enter") event.preventDefault();
  if (event.key === "Enter" || event.key === "/") field.focus();
}

function submit(client: Client, event: Event): void {
  event.preventDefault();
  const text = field.value.trim();
  const [, name, rest] = /^\/(\S+)\s*(.*)$/.exec(text) ?? [];
  const prefix = convention(client, "team_chat") ?? "";
  try {
    if (prefix !== "" && `${text} `.startsWith(prefix)) {
      if (text !== prefix.trim()) client.say(text);
    } else if (name !== undefined && client.seat.spectator) {
      notice("Not sent: a spectator can chat, but cannot send commands.");
    } else if (name !== undefined) {
      client.send(name, valueOf(rest ?? ""));
      notice(`Sent to the game, not to other players: ${text}`);
    } else if (text !== "") client.say(text);
    field.value = "";
    field.blur();
  } catch (error) {
    if (!(error instanceof SidestepError)) throw error;
    notice(explainRefusal(error.code));
  }
}

/** What follows a command: JSON if it is that, and otherwise the words themselves. */
function valueOf(text: string): Plain {
  try {
    return JSON.parse(text || "null") as Plain;
  } catch {
    return text;
  }
}
