import { type Client, type Plain, SidestepError } from "../../src/index.js";
import { isForControl } from "../controls/keyboard.js";
import { colourOfPlayer } from "../draw/colours.js";
import { announce, readingTime } from "./banner.js";
import { describe, wordsOf } from "./describe.js";
import { element, make } from "./dom.js";
import { explainRefusal } from "./words.js";

const MOST_LINES = 100;
const FADE_MS = 15_000;

/** The log of what players and the script say, and the line to type in. */
export class Chat {
  /** What each entity has just said, by id. */
  readonly speech = new Map<number, { text: string }>();
  readonly #log = element("log");
  readonly #field = element("say", HTMLInputElement);

  constructor(
    private readonly client: Client,
    signal: AbortSignal,
  ) {
    this.#log.replaceChildren();
    client.on("chat", ({ name, text, entity }) => {
      const who = this.#add("chat", name, text);
      if (entity !== 0) {
        who.style.color = colourOfPlayer(entity);
        this.#speak(entity, text);
      } else if (name !== "") {
        // Anyone may watch under any name, even a player's.
        who.before(make("span", "tag", "spectator"));
      }
    });
    client.on("message", ({ name, value }) => {
      const words = wordsOf(value);
      if (words !== undefined) announce(words);
      this.#add("script", name, words ?? describe(value));
    });
    client.on("refusal", ({ code }) => this.notice(explainRefusal(code)));
    element("chat").addEventListener("submit", (event) => this.#submit(event), { signal });
    this.#field.addEventListener("focus", () => this.#showNewest(), { signal });
    addEventListener("keydown", (event) => this.#key(event), { signal });
  }

  notice(text: string): void {
    this.#add("notice", "", text).remove();
  }

  /** Returns the speaker's name. Each part is isolated, so that right-to-left text stays in it. */
  #add(style: string, name: string, text: string): HTMLElement {
    const who = make("bdi", "who", name);
    const line = make("li", style, who, make("bdi", "", text));
    this.#log.append(line);
    if (this.#log.children.length > MOST_LINES) this.#log.firstChild?.remove();
    this.#showNewest();
    setTimeout(() => line.classList.add("old"), FADE_MS);
    return who;
  }

  #showNewest(): void {
    this.#log.scrollTop = this.#log.scrollHeight;
  }

  #speak(entity: number, text: string): void {
    const words = { text };
    this.speech.set(entity, words);
    setTimeout(() => {
      if (this.speech.get(entity) === words) this.speech.delete(entity);
    }, readingTime(text));
  }

  #key(event: KeyboardEvent): void {
    if (event.key === "Escape") this.#field.blur();
    if (isForControl(event) || event.repeat) return;
    if (event.key === "Enter") event.preventDefault();
    if (event.key === "Enter" || event.key === "/") this.#field.focus();
  }

  #submit(event: Event): void {
    event.preventDefault();
    const text = this.#field.value.trim();
    const [, name, rest] = /^\/(\S+)\s*(.*)$/.exec(text) ?? [];
    try {
      if (name !== undefined && this.client.seat.spectator) {
        this.notice("Not sent: a spectator can chat, but cannot send commands.");
      } else if (name !== undefined) {
        this.client.send(name, valueOf(rest ?? ""));
        this.notice(`Sent to the game, not to other players: ${text}`);
      } else if (text !== "") this.client.say(text);
      this.#field.value = "";
      this.#field.blur();
    } catch (error) {
      if (!(error instanceof SidestepError)) throw error;
      this.notice(explainRefusal(error.code));
    }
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
