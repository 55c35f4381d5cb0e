import type { Client } from "../../src/index.js";
import type { Stage } from "../draw/stage.js";
import { type Action, perform } from "../ui/actions.js";

/** A spectator is told only of those in view, so the page remembers some whom it has seen. */
const MOST_KNOWN = 64;

/** Lets a spectator click on a player to follow them. What it returns gives their actions. */
export function followPlayers(client: Client, stage: Stage, signal: AbortSignal): () => Action[] {
  const known = new Set<number>();
  let asked = 0;
  const follow = (id: number) => client.follow((asked = id));
  const learn = () => {
    for (const { id, isPlayer } of client.entities.values()) if (isPlayer) known.add(id);
    for (const id of known) if (known.size > MOST_KNOWN && id !== asked) known.delete(id);
  };
  const step = (way: 1 | -1) => {
    // One whom the camera did not go to, or has left, has gone or is hidden.
    if (asked !== client.following) known.delete(asked);
    learn();
    const ids = [...known].sort((a, b) => (a - b) * way);
    const from = asked || client.following;
    follow(ids.find((id) => from !== 0 && (id - from) * way > 0) ?? ids[0] ?? 0);
  };
  const click = ({ clientX: x, clientY: y }: MouseEvent) => {
    const id = stage.playerAt({ x, y });
    if (id !== undefined) perform({ run: () => follow(id) });
  };
  learn();
  client.on("appear", ({ isPlayer }) => isPlayer && learn(), signal);
  stage.canvas.addEventListener("click", click, { signal });

  const next = { label: "Next", run: () => step(1) };
  const others = [
    { label: "Previous", run: () => step(-1) },
    { label: "Roam", run: () => follow(0) },
  ];
  return () => {
    if (client.following !== 0) return [next, ...others];
    return known.size > 0 ? [{ ...next, label: "Follow" }] : [];
  };
}
