import type { Client, Frame, SidestepError } from "../src/index.js";
import { steerBy } from "./controls/controls.js";
import { followPlayers } from "./controls/following.js";
import { isForControl } from "./controls/keyboard.js";
import { Fading } from "./draw/fading.js";
import { watchHits } from "./draw/hits.js";
import { withHeldThings } from "./draw/holding.js";
import { Minimap } from "./draw/minimap.js";
import type { Scene } from "./draw/painter.js";
import type { Stage } from "./draw/stage.js";
import { watchTracers } from "./draw/tracers.js";
import type { Link } from "./link.js";
import { markPlaying } from "./seats.js";
import { showState } from "./state/board.js";
import { actionsOf, showActions } from "./ui/actions.js";
import { openChat } from "./ui/chat.js";
import { isDebugging, updateDebugPanel, watchDebugPanel } from "./ui/debug.js";
import { element } from "./ui/dom.js";
import { showHint } from "./ui/hint.js";
import { showHud, updateHud } from "./ui/hud.js";
import { coveredBoxes, isSpacious, watchLayout } from "./ui/layout.js";
import { countDownDrains, showPauses } from "./ui/news.js";

declare global {
  interface Window {
    /** For the browser's console: the client, and the frame that was drawn last. */
    sidestep?: { client: Client; frame: Frame };
  }
}

const ZOOM_KEYS: Partial<Record<string, number>> = { "+": 1, "=": 1, "-": -1 };

/** Plays until the client ends, and returns why it did. */
export async function play(client: Client, stage: Stage, link: Link): Promise<SidestepError> {
  let room = new AbortController();
  showRoom(client, stage, link.debug, room.signal);
  client.on("moved", () => {
    const debug = isDebugging();
    room.abort();
    room = new AbortController();
    showRoom(client, stage, debug, room.signal);
  });
  const ending = client.ending ?? (await client.next("end"));
  room.abort();
  return ending;
}

/** Draws and steers the client in the room that it is in, until `signal` is aborted. */
function showRoom(client: Client, stage: Stage, debug: boolean, signal: AbortSignal): void {
  const draw = startDrawing(client, stage, openChat(client, signal), signal);
  showHud(client, signal);
  const retireHint = showHint(client, signal);
  watchDebugPanel(client, debug, signal);
  const updateState = showState(client, signal);
  const updateActions = showActions(
    client.seat.spectator ? followPlayers(client, stage, signal) : () => actionsOf(client),
    signal,
  );
  markPlaying(signal);
  watchLayout(signal);
  countDownDrains(client, signal);
  showPauses(client, signal);

  const steer = steerBy(stage, client, retireHint, signal);
  const zoom = (event: KeyboardEvent) => {
    if (!isForControl(event) && !event.ctrlKey && !event.metaKey)
      stage.zoomBy(ZOOM_KEYS[event.key] ?? 0);
  };
  addEventListener("keydown", zoom, { signal });

  const drawFrame = () => {
    if (signal.aborted) return;
    requestAnimationFrame(drawFrame);
    // The frame's own timestamp may be earlier than a key press that it should show.
    const now = performance.now();
    const aim = steer();
    const frame = client.frame(now);
    draw(frame, aim, now);
    updateHud(client, frame, aim !== undefined);
    updateState(now);
    updateActions();
    updateDebugPanel(client, frame, now);
    window.sidestep = { client, frame };
  };
  drawFrame();
}

/** What it returns draws one frame, and its minimap. */
function startDrawing(client: Client, stage: Stage, speech: Scene["speech"], signal: AbortSignal) {
  const isStill = matchMedia("(prefers-reduced-motion)");
  const [hitsAt, tracersAt] = [watchHits(client, signal), watchTracers(client, signal)];
  const lineOfSight = client.seat.line_of_sight;
  const fading = lineOfSight ? new Fading() : undefined;
  const minimap = new Minimap(element("minimap", HTMLCanvasElement), client, signal);
  client.on("tiles", ({ level, cells }) => stage.tilesChanged(level, cells), signal);
  return (frame: Frame, aim: number | undefined, now: number) => {
    const held = withHeldThings(frame);
    stage.draw({
      ...{ speech, aim, lineOfSight },
      world: client.world,
      frame: fading?.apply(held, now) ?? held,
      opacity: fading?.opacity,
      seconds: isStill.matches ? 0 : now / 1000,
      hits: hitsAt(frame, now),
      tracers: tracersAt(now),
      covers: coveredBoxes(),
      truth: isDebugging() ? client.entities : undefined,
    });
    minimap.draw(held, stage.projection, isSpacious(), now);
  };
}
