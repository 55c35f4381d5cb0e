import { type Client, type Frame, type MoveChain, Outcome, type Spot } from "../../src/index.js";
import { LEGEND } from "../draw/overlay.js";
import { describeStates } from "./describe.js";
import { element, make, showPairs } from "./dom.js";

const REFRESH_MS = 200;
/** Rates are over this many refreshes. */
const RATE_SAMPLES = 6;
/** How long a chain of nested moves stays up before a plain step may replace it. */
const NESTED_CHAIN_MS = 4000;
const MOST_CORRECTIONS = 3;

function place(spot: Spot | undefined): string {
  if (!spot) return "none";
  const [x, y, up] = [Math.floor(spot.x), Math.floor(spot.y), Math.floor(spot.elevation)];
  return `${x}, ${y}${up === 0 ? "" : `, up ${up}`}`;
}

const panel = element("debug");
/** The bytes so far, at the latest refreshes. */
const samples: { at: number; down: number; up: number }[] = [];

for (const [name, colour] of Object.entries(LEGEND)) {
  const key = element("legend").appendChild(make("li", "", name));
  key.style.color = colour;
}

export function isDebugging(): boolean {
  return !panel.hidden;
}

/** The panel of figures and sliders. draw/overlay.ts draws the rest of the debug view. */
export function watchDebugPanel(client: Client, startsOpen: boolean, signal: AbortSignal): void {
  const toggle = () => setOpen(client, !isDebugging());
  element("debug-toggle").addEventListener("click", toggle, { signal });
  const key = (event: KeyboardEvent) => {
    if (event.key !== "F3") return;
    event.preventDefault();
    toggle();
  };
  addEventListener("keydown", key, { signal });
  watchSlider("delay", " ms", (value) => (client.conditions.delayMs = value), signal);
  watchSlider("loss", "%", (value) => (client.conditions.loss = value / 100), signal);
  let heldUntil = 0;
  client.on(
    "moveChain",
    (chain) => {
      const now = performance.now();
      if (chain.moves.some(({ depth }) => depth > 1)) heldUntil = now + NESTED_CHAIN_MS;
      else if (now < heldUntil) return;
      showChain(client, chain);
    },
    signal,
  );
  element("chain").replaceChildren();
  watchPrediction(client, signal);
  setOpen(client, startsOpen);
  signal.addEventListener("abort", () => setOpen(client, false));
}

export function updateDebugPanel(client: Client, frame: Frame, now: number): void {
  if (!isDebugging() || now < (samples.at(-1)?.at ?? -Infinity) + REFRESH_MS) return;
  const { stats, self, tick, entities, isPredicting } = client;
  const sample = { at: now, down: stats.bytesDown, up: stats.bytesUp };
  if (samples.push(sample) > RATE_SAMPLES) samples.shift();
  const [first = sample] = samples;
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
    ["Predicted script", client.predictedScript.state],
    ["Predicted", place(frame.predicted)],
    ["Server", place(self)],
    ["State", frame.self ? describeStates(frame.self) : "none"],
    ["Entities in view", String(entities.size)],
  ]);
}

function watchPrediction(client: Client, signal: AbortSignal): void {
  const showProblem = () => {
    const { state, problem } = client.predictedScript;
    const outcome = state === "stopped" ? "stopped, so its rules are corrected" : "failed";
    element("script-problem").textContent =
      problem && `The predicted script ${outcome}: ${problem}`;
  };
  showProblem();
  client.on("predictedScript", showProblem, signal);
  client.on("status", showProblem, signal);
  const list = element("corrections");
  list.replaceChildren();
  client.on(
    "correction",
    ({ tick, lateInput, difference }) => {
      const what = difference.replaceAll("; ", "\n  ") || "something near the player differed";
      list.prepend(make("li", "", `tick ${tick}${lateInput ? ", a late input" : ""}\n  ${what}`));
      list.children[MOST_CORRECTIONS]?.remove();
    },
    signal,
  );
}

function setOpen(client: Client, isOpen: boolean): void {
  panel.hidden = !isOpen;
  document.body.classList.toggle("debugging", isOpen);
  samples.length = 0;
  // A delay that outlasted the panel would pass for a bad network.
  for (const slider of panel.querySelectorAll("input")) {
    slider.value = "0";
    slider.dispatchEvent(new Event("input"));
  }
  element("debug-toggle").setAttribute("aria-pressed", String(isOpen));
  client.watchMoveChains(isOpen);
}

function watchSlider(id: string, unit: string, set: (value: number) => void, signal: AbortSignal) {
  const slider = element(id, HTMLInputElement);
  const apply = () => {
    set(slider.valueAsNumber);
    element(`${id}-text`).textContent = slider.value + unit;
  };
  slider.addEventListener("input", apply, { signal });
  // With the focus, it would take the arrows from the game.
  slider.addEventListener("pointerup", () => slider.blur(), { signal });
}

function showChain(client: Client, { tick, moves }: MoveChain): void {
  const lines = moves.map((move) => {
    const mover = client.entities.get(move.entity);
    const who = mover && mover === client.self ? "you" : `${mover?.kind.name ?? ""}#${move.entity}`;
    const way = `${move.fromX},${move.fromY} → ${move.toX},${move.toY}`;
    const outcome = `${Outcome[move.outcome].toLowerCase()}, ${move.moved} px`;
    const line = make("li", "", `${who} ${move.jump ? "jump" : "slide"} ${way}\n  ${outcome}`);
    line.style.paddingLeft = `${Math.min(move.depth - 1, 8)}em`;
    return line;
  });
  element("chain").replaceChildren(make("li", "", `tick ${tick}`), ...lines);
}
