import { type Client, type Frame, type MoveChain, Outcome, type Spot } from "../../src/index.js";
import { describeStates } from "./describe.js";
import { element, make, showPairs } from "./dom.js";

const REFRESH_MS = 200;
/** Rates are over this many refreshes. */
const RATE_SAMPLES = 6;
/** How long a chain of nested moves stays up before a plain step may replace it. */
const NESTED_CHAIN_MS = 4000;

function place(spot: Spot | undefined): string {
  if (!spot) return "none";
  const [x, y, up] = [Math.floor(spot.x), Math.floor(spot.y), Math.floor(spot.elevation)];
  return `${x}, ${y}${up === 0 ? "" : `, up ${up}`}`;
}

/** The panel of figures and sliders. draw/overlay.ts draws the rest of the debug view. */
export class DebugPanel {
  readonly #panel = element("debug");
  readonly #samples: { at: number; down: number; up: number }[] = [];
  #chainHeldUntil = 0;

  constructor(
    private readonly client: Client,
    startsOpen: boolean,
    signal: AbortSignal,
  ) {
    const toggle = () => this.#setOpen(!this.isOpen);
    element("debug-toggle").addEventListener("click", toggle, { signal });
    const key = (event: KeyboardEvent) => {
      if (event.key !== "F3") return;
      event.preventDefault();
      toggle();
    };
    addEventListener("keydown", key, { signal });
    this.#slider("delay", " ms", (value) => (client.conditions.delayMs = value), signal);
    this.#slider("loss", "%", (value) => (client.conditions.loss = value / 100), signal);
    client.on("moveChain", (chain) => this.#showChain(chain));
    element("chain").replaceChildren();
    this.#setOpen(startsOpen);
    signal.addEventListener("abort", () => this.#setOpen(false));
  }

  get isOpen(): boolean {
    return !this.#panel.hidden;
  }

  update(frame: Frame, now: number): void {
    if (!this.isOpen || now < (this.#samples.at(-1)?.at ?? -Infinity) + REFRESH_MS) return;
    const { stats, self, tick, entities, isPredicting } = this.client;
    const sample = { at: now, down: stats.bytesDown, up: stats.bytesUp };
    if (this.#samples.push(sample) > RATE_SAMPLES) this.#samples.shift();
    const [first = sample] = this.#samples;
    const rate = (way: "down" | "up") =>
      `${Math.round(((sample[way] - first[way]) * 1000) / (now - first.at || 1))} B/s`;
    showPairs(element("figures"), [
      ["Tick", String(tick)],
      ["Round trip", `${Math.round(stats.roundTripMs)} ms`],
      ["Interpolation", `${Math.round(stats.interpolationMs)} ms`],
      ["Down", rate("down")],
      ["Up", rate("up")],
      ["Inputs waiting", String(stats.inputDepth)],
      ["Late inputs", String(stats.lateInputs)],
      ["Corrections", isPredicting ? String(stats.corrections) : "not predicting"],
      ["Predicted", place(frame.predicted)],
      ["Server", place(self)],
      ["State", frame.self ? describeStates(frame.self) : "none"],
      ["Entities in view", String(entities.size)],
    ]);
  }

  #setOpen(isOpen: boolean): void {
    this.#panel.hidden = !isOpen;
    document.body.classList.toggle("debugging", isOpen);
    this.#samples.length = 0;
    // A delay that outlasted the panel would pass for a bad network.
    for (const slider of this.#panel.querySelectorAll("input")) {
      slider.value = "0";
      slider.dispatchEvent(new Event("input"));
    }
    element("debug-toggle").setAttribute("aria-pressed", String(isOpen));
    this.client.watchMoveChains(isOpen);
  }

  #slider(id: string, unit: string, set: (value: number) => void, signal: AbortSignal): void {
    const slider = element(id, HTMLInputElement);
    const apply = () => {
      set(slider.valueAsNumber);
      element(`${id}-text`).textContent = slider.value + unit;
    };
    slider.addEventListener("input", apply, { signal });
    // With the focus, it would take the arrows from the game.
    slider.addEventListener("pointerup", () => slider.blur(), { signal });
  }

  #showChain({ tick, moves }: MoveChain): void {
    const now = performance.now();
    if (moves.some(({ depth }) => depth > 1)) this.#chainHeldUntil = now + NESTED_CHAIN_MS;
    else if (now < this.#chainHeldUntil) return;
    const lines = moves.map((move) => {
      const mover = this.client.entities.get(move.entity);
      const who =
        mover && mover === this.client.self ? "you" : `${mover?.kind.name ?? ""}#${move.entity}`;
      const way = `${move.fromX},${move.fromY} → ${move.toX},${move.toY}`;
      const outcome = `${Outcome[move.outcome].toLowerCase()}, ${move.moved} px`;
      const line = make("li", "", `${who} ${move.jump ? "jump" : "slide"} ${way}\n  ${outcome}`);
      line.style.paddingLeft = `${Math.min(move.depth - 1, 8)}em`;
      return line;
    });
    element("chain").replaceChildren(make("li", "", `tick ${tick}`), ...lines);
  }
}
