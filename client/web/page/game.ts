import type { Client, Frame, SidestepError } from "../src/index.js";
import { watchControls } from "./controls/controls.js";
import { isForControl } from "./controls/keyboard.js";
import { watchHits } from "./draw/hits.js";
import type { Stage } from "./draw/stage.js";
import type { Link } from "./link.js";
import { markPlaying } from "./seats.js";
import { Chat } from "./ui/chat.js";
import { countDownDrains } from "./ui/countdown.js";
import { DebugPanel } from "./ui/debug.js";
import { Hint } from "./ui/hint.js";
import { Hud } from "./ui/hud.js";
import { coveredBoxes, watchLayout } from "./ui/layout.js";

declare global {
  interface Window {
    /** For the browser's console: the client, and the frame that was drawn last. */
    sidestep?: { client: Client; frame: Frame };
  }
}

const ZOOM_KEYS: Partial<Record<string, number>> = { "+": 1, "=": 1, "-": -1 };

/** Plays until the client ends, and returns why it did. */
export async function play(client: Client, stage: Stage, link: Link): Promise<SidestepError> {
  const playing = new AbortController();
  const { signal } = playing;
  const chat = new Chat(client, signal);
  const hud = new Hud(client, chat, signal);
  const hint = new Hint(client.world, client.seat.spectator, signal);
  const debug = new DebugPanel(client, link.debug ?? false, signal);
  const isStill = matchMedia("(prefers-reduced-motion)");
  const hitsAt = watchHits(client);
  markPlaying(signal);
  watchLayout(signal);
  countDownDrains(client, signal);

  const steer = () => {
    // A hidden page draws no frames, so it would never see a gamepad being let go.
    if (document.hidden) {
      client.setInput({});
      return;
    }
    const input = readControls(stage.playerOnScreen, stage.projection);
    client.setInput(input);
    if (input.stickX !== 0 || input.stickY !== 0) hint.retire();
  };
  const readControls = watchControls(stage.canvas, client, steer, signal);
  document.addEventListener("visibilitychange", steer, { signal });
  const zoom = (event: KeyboardEvent) => {
    if (!isForControl(event) && !event.ctrlKey && !event.metaKey)
      stage.zoomBy(ZOOM_KEYS[event.key] ?? 0);
  };
  addEventListener("keydown", zoom, { signal });
  client.on("tiles", ({ level, cells }) => stage.tilesChanged(level, cells));

  const drawFrame = () => {
    if (signal.aborted) return;
    requestAnimationFrame(drawFrame);
    // The frame's own timestamp may be earlier than a key press that it should show.
    const now = performance.now();
    steer();
    const frame = client.frame(now);
    stage.draw({
      world: client.world,
      frame,
      seconds: isStill.matches ? 0 : now / 1000,
      speech: chat.speech,
      hits: hitsAt(frame, now),
      covers: coveredBoxes(),
      truth: debug.isOpen ? client.entities : undefined,
    });
    hud.update(frame);
    debug.update(frame, now);
    window.sidestep = { client, frame };
  };
  drawFrame();

  const ending = client.ending ?? (await client.next("end"));
  playing.abort();
  return ending;
}
