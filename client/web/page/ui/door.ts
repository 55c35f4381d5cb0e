import type { JoinRequest, RoomListing, WorldListing } from "../../src/index.js";
import type { Link } from "../link.js";
import { element, make } from "./dom.js";
import { recall, remember } from "./memory.js";

const MOODS = "Brisk Calm Bold Merry Quiet Lucky Nimble Sunny Sly Keen".split(" ");
const ANIMALS = "Otter Heron Badger Finch Newt Hare Crab Lynx Moth Vole".split(" ");

function inventName(): string {
  const any = (words: string[]) => words[Math.floor(Math.random() * words.length)];
  return [any(MOODS), any(ANIMALS)].join(" ");
}

/** The form that asks for a name and a world. */
export class Door {
  readonly #form = element("door", HTMLFormElement);
  readonly #name = element("name", HTMLInputElement);
  #world: WorldListing | undefined;

  /** `highlighted` is called with each world that the player looks at. */
  constructor(private readonly highlighted: (world: WorldListing) => void) {
    this.#name.value = recall("localStorage", "name") ?? inventName();
    this.#form.addEventListener("submit", (event) => event.preventDefault());
  }

  list(worlds: WorldListing[], rooms: RoomListing[], link: Link): void {
    const chosen = worlds.find(({ name }) => name === (link.world ?? this.#world?.name));
    const choices = worlds.map((world) => {
      const radio = Object.assign(make("input", ""), { type: "radio", name: "world" });
      radio.checked = world === (chosen ?? worlds[0]);
      radio.addEventListener("change", () => this.#choose(world));
      if (radio.checked) this.#choose(world);
      const here = rooms.filter((room) => room.world === world.name);
      const players = here.reduce((sum, room) => sum + room.players, 0);
      const note = players > 0 ? `${players} playing` : world.kind;
      return make("label", "world", radio, world.name, make("small", "", note));
    });
    element("worlds").replaceChildren(...choices);
  }

  /** Opens, perhaps saying why the last try failed, and waits for the player's choice. */
  async ask(link: Link, problem: string): Promise<JoinRequest> {
    const invitation = element("invitation");
    invitation.hidden = link.room === undefined;
    invitation.replaceChildren("You are invited to ", make("bdi", "", link.room ?? ""), ".");
    element("world-choice").hidden = link.room !== undefined && link.world !== undefined;
    Object.assign(element("problem"), { textContent: problem, hidden: problem === "" });
    this.#form.hidden = false;
    this.#setBusy(false);
    // On a phone, focusing the name would cover the form with a keyboard.
    if (matchMedia("(pointer: fine)").matches) {
      this.#name.focus();
      this.#name.select();
    }

    const { submitter } = await new Promise<SubmitEvent>((resolve) => {
      this.#form.addEventListener("submit", resolve, { once: true });
    });
    this.#setBusy(true);
    const name = this.#name.value.trim();
    remember("localStorage", "name", name || undefined);
    return {
      name,
      world: (link.room === undefined ? undefined : link.world) ?? this.#world?.name,
      room: link.room,
      spectator: submitter === element("watch"),
    };
  }

  close(): void {
    // Hidden, a field keeps the focus until the next frame, and would swallow the first keys.
    this.#name.blur();
    this.#form.hidden = true;
  }

  #choose(world: WorldListing): void {
    this.#world = world;
    this.highlighted(world);
  }

  #setBusy(isBusy: boolean): void {
    for (const button of this.#form.querySelectorAll("button")) button.disabled = isBusy;
  }
}
