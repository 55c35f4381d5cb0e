import type { Client, Frame, SidestepError } from "../src/index.js";
import { steerBy } from "./controls/controls.js";
import { isForControl } from "./controls/keyboard.js";
import { watchHits } from "./draw/hits.js";
import type { Stage } from "./draw/stage.js";
import type { Link } from "./link.js";
import { markPlaying } from "./seats.js";
import { openChat } from "./ui/chat.js";
import { isDebugging, updateDebugPanel, watchDebugPanel } from "./ui/debug.js";
import { showHint } from "./ui/hint.js";
import { showHud, updateHud } from "./ui/hud.js";
import { coveredBoxes, watchLayout } from "./ui/layout.js";
import { countDownDrains } from "./ui/news.js";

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
  const speech = openChat(client, signal);
  showHud(client, signal);
  const retireHint = showHint(client, signal);
  watchDebugPanel(client, link.debug, signal);
  const isStill = matchMedia("(prefers-reduced-motion)");
  const hitsAt = watchHits(client);
  markPlaying(signal);
  watchLayout(signal);
  countDownDrains(client, signal);

  const steer = steerBy(stage, client, retireHint, signal);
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
      speech,
      hits: hitsAt(frame, now),
      covers: coveredBoxes(),
      truth: isDebugging() ? client.entities : undefined,
    });
    updateHud(client, frame);
    updateDebugPanel(client, frame, now);
    window.sidestep = { client, frame };
  };
  drawFrame();

  const ending = client.ending ?? (await client.next("end"));
  playing.abort();
  return ending;
}
