import type { WorldListing } from "../../src/index.js";
import type { Destination } from "./destinations.js";
import { element, make } from "./dom.js";

type Choice = Partial<Record<"world" | "room", string>>;

/** The door's list of places to go. */
export class Choices {
  /** It outlasts the list, which may not have come yet. */
  chosen: Choice = {};
  #shown = "";

  /** `highlighted` is called with each world that the player looks at. */
  constructor(private readonly highlighted: (world: WorldListing) => void) {}

  show(destinations: Destination[]): void {
    const { world, room } = this.chosen;
    const inWorld = destinations.filter((it) => it.world.name === world);
    const picked = inWorld.find((it) => it.room === room) ?? inWorld[0] ?? destinations[0];
    if (picked) this.#choose(picked);

    // Rows are made anew only if they must be, since that would take the focus from one of them.
    const list = element("worlds");
    const places = JSON.stringify(destinations.map(({ world, room }) => [world, room]));
    if (places !== this.#shown) list.replaceChildren(...destinations.map((it) => this.#row(it)));
    this.#shown = places;
    destinations.forEach((it, at) => {
      Object.assign(list.querySelectorAll("input").item(at), { checked: it === picked });
      list.querySelectorAll("small").item(at).textContent = it.note;
    });
  }

  #row(destination: Destination): HTMLElement {
    const radio = Object.assign(make("input", ""), { type: "radio", name: "world" });
    radio.addEventListener("change", () => this.#choose(destination));
    const name = make("bdi", "", destination.room ?? destination.world.name);
    return make("label", "world", radio, name, make("small", ""));
  }

  #choose({ world, room }: Destination): void {
    this.chosen = { world: world.name, room };
    this.highlighted(world);
  }
}
