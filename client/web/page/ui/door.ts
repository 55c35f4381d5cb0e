import { hasCode, isTransient } from "../../src/error.js";
import type { JoinRequest, RoomListing, ServerInfo } from "../../src/index.js";
import { sleep } from "../../src/net/timeout.js";
import { type Link, lobby } from "../link.js";
import {
  type Choices,
  type Destination,
  roomsOfNote,
  roomsToJoin,
  worldsToJoin,
} from "./choices.js";
import { showFirst } from "./dialogs.js";
import { element, make, showText } from "./dom.js";
import { recall, remember } from "./memory.js";
import { explain, NEEDS_BACKEND } from "./words.js";

const MOODS = "Brisk Calm Bold Merry Quiet Lucky Nimble Sunny Sly Keen".split(" ");
const ANIMALS = "Otter Heron Badger Finch Newt Hare Crab Lynx Moth Vole".split(" ");
/** The door opens without its list if that takes longer. */
const LIST_WAIT_MS = 1500;
const REFRESH_MS = 4000;

export function inventName(): string {
  const any = (words: string[]) => words[Math.floor(Math.random() * words.length)];
  return [any(MOODS), any(ANIMALS)].join(" ");
}

/** The form that asks for a name and a world. */
export class Door {
  readonly #form = element("door", HTMLFormElement);
  readonly #name = element("name", HTMLInputElement);
  readonly #code = element("code", HTMLInputElement);
  readonly #password = element("password", HTMLInputElement);
  #server: ServerInfo = { needs_join_key: false, worlds: [] };
  #rooms: RoomListing[] = [];
  /** Why the list is out of date, if it is. */
  #trouble = "";
  /** The listed room that the last try was for. */
  #tried: string | undefined;

  constructor(private readonly choices: Choices) {
    this.#name.value = recall("localStorage", "name") ?? inventName();
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    element("join-code").addEventListener("click", (event) => {
      if (this.#code.value.trim() !== "") return;
      event.preventDefault();
      this.#code.focus();
    });
  }

  /** As it was last typed. It is stored nowhere. */
  get password(): string {
    return this.#password.value;
  }

  /** Fills the form in, as the player would have to come to where they are. */
  preset({ name, world }: Pick<JoinRequest, "name" | "world">): void {
    this.#name.value = name ?? this.#name.value;
    this.choices.chosen = { world: world ?? this.choices.chosen.world };
  }

  /** Opens, saying `why` the last stay or try ended if there was one, and waits for the player's choice. */
  async ask(link: Link, why: unknown): Promise<JoinRequest> {
    const problem = why === undefined ? "" : explain(why);
    const isInvited = link.room !== undefined && problem === "";
    if (link.world !== undefined) this.preset({ world: link.from ?? link.world });
    // An invitation stays the choice if it may well work next time.
    const isRefused = hasCode(why, "refused");
    const mayWork = isRefused || hasCode(why, "room_locked") || isTransient(why);
    this.choices.chosen.room = problem !== "" && mayWork ? (this.#tried ?? link.room) : undefined;
    // The game may want a password.
    if (isRefused) element("more", HTMLDetailsElement).open = true;
    const open = new AbortController();
    const show = () => {
      if (!open.signal.aborted) this.#show(link, isInvited, problem);
    };
    const listed = this.#list().then(show);
    await Promise.race([listed, sleep(LIST_WAIT_MS).then(show)]);
    void listed.then(() => this.#keepListing(show, open.signal));
    this.#open(problem);

    const { submitter } = await new Promise<SubmitEvent>((resolve) => {
      this.#form.addEventListener("submit", resolve, { once: true });
    });
    open.abort();
    this.#setBusy(true);
    const name = this.#name.value.trim();
    remember("localStorage", "name", name || undefined);
    this.#tried = this.choices.chosen.room;
    const spectator = submitter === element("watch");
    return { name, spectator, ...this.#destination(link, isInvited, submitter) };
  }

  #destination(link: Link, isInvited: boolean, pressed: HTMLElement | null): JoinRequest {
    const { chosen } = this.choices;
    const world = (isInvited ? link.world : undefined) ?? chosen.world;
    if (pressed === element("start-private")) return { world, private: true };
    // A code finds its room in any world.
    const code = this.#code.value.replace(/[\s-]/g, "");
    if (code !== "") return { room: code, create: false };
    const room = isInvited ? link.room : chosen.room;
    return { world, room, create: !(link.isCode && room === link.room) };
  }

  close(): void {
    // Hidden, a field keeps the focus until the next frame, and would swallow the first keys.
    for (const field of [this.#name, this.#code, this.#password]) field.blur();
    this.#code.value = "";
    this.#tried = undefined;
    this.#form.hidden = true;
  }

  #open(problem: string): void {
    this.#form.hidden = false;
    this.#setBusy(false);
    if (problem !== "") showFirst(element("problem"), problem);
    // On a phone, focusing the name would cover the form with a keyboard.
    else if (matchMedia("(pointer: fine)").matches) {
      this.#name.focus();
      this.#name.select();
    }
  }

  async #list(): Promise<void> {
    try {
      this.#server = await lobby.info();
      this.#rooms = this.#server.needs_join_key ? [] : await lobby.rooms();
      this.#trouble = "";
    } catch (error) {
      this.#trouble = explain(error);
    }
  }

  async #keepListing(show: () => void, signal: AbortSignal): Promise<void> {
    for (;;) {
      await sleep(REFRESH_MS, signal);
      if (signal.aborted) return;
      if (!document.hidden) await this.#list().then(show);
    }
  }

  #show(link: Link, isInvited: boolean, problem: string): void {
    const { needs_join_key: needsKey, worlds } = this.#server;
    const told = problem || this.#trouble;
    showText("problem", told);
    element("problem").hidden = told === "";

    const invitation = ["You are invited to ", make("bdi", "", link.room ?? ""), "."];
    const note = needsKey ? [NEEDS_BACKEND] : isInvited ? invitation : [];
    element("note").replaceChildren(...(told === note[0] ? [] : note));
    element("joining").hidden = needsKey;
    element("play").hidden = worlds.some(({ recording }) => recording);
    element("play", HTMLButtonElement).type = element("play").hidden ? "button" : "submit";
    element("more").hidden = element("play").hidden;
    element("watch").classList.toggle("primary", element("play").hidden);
    element("world-choice").hidden = worlds.length === 0 || (isInvited && link.world !== undefined);
    const hasFailed = link.room !== undefined && !isInvited;
    const more = hasFailed ? this.#roomsBeside(link) : roomsOfNote(worlds, this.#rooms);
    this.choices.show([...worldsToJoin(worlds, this.#rooms), ...more]);
  }

  /** For one whose invitation has failed: the other rooms, and that one to try again. */
  #roomsBeside({ world: named, room }: Link): Destination[] {
    const { worlds } = this.#server;
    const world = worlds.find(({ name }) => name === (named ?? this.choices.chosen.world));
    const others = roomsToJoin(worlds, this.#rooms).filter((it) => it.room !== room);
    return world ? [...others, { world, room, note: "from your link" }] : others;
  }

  #setBusy(isBusy: boolean): void {
    for (const button of this.#form.querySelectorAll("button")) button.disabled = isBusy;
  }
}
