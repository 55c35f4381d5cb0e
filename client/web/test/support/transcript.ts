// This runs in a browser. It repeats the calls that tests/bench/record_play.cpp made of the native
// client core, whose lines are:
//
//     new WORLD
//     set_input X Y BUTTONS NOW
//     receive PACKET NOW HASH
//     next_packet PACKET NOW HASH
//
// Bytes are "x" and then hexadecimal. HASH is that of the predicted world after the call.

import { Core } from "../../src/core.js";
import * as api from "../../src/generated/core.js";

export interface Outcome {
  snapshots: number;
  corrections: number;
  /** Custom or not. */
  messages: number;
  isScriptRunning: boolean;
  distinctHashes: number;
  /** The first line whose packet or hash was not the native core's, or "". */
  firstDifference: string;
  /** In all, in `sidestep_client_receive`. */
  receivingMs: number;
}

const bytesOf = (word: string) =>
  Uint8Array.from(word.slice(1).match(/../g) ?? [], (it) => parseInt(it, 16));

export async function repeat(transcript: string): Promise<Outcome> {
  const [[, world = ""] = [], ...lines] = transcript.split("\n").map((line) => line.split(" "));
  const core = await Core.start(bytesOf(world), true, true);
  const hashes = new Set<number>();
  let [firstDifference, receivingMs, messages] = ["", 0, 0];

  const receive = (packet: Uint8Array, now: number) =>
    core.withBytes(packet, (...bytes) => {
      const start = performance.now();
      core.call("receive", ...bytes, now);
      receivingMs += performance.now() - start;
      return 0;
    });
  const sends = (packet: Uint8Array, now: number) => {
    const { data, size } = core.struct(api.SidestepPacket, core.call("next_packet", now));
    return core.bytes(data, size).join() === packet.join();
  };

  for (const [number, [name, ...words]] of lines.entries()) {
    const [first = 0, second = 0, third = 0, fourth = 0] = words.map(Number);
    if (name === "set_input") core.call(name, first, second, third, NaN, fourth);
    if (name !== "receive" && name !== "next_packet") continue;
    const packet = bytesOf(words[0] ?? "");
    const isSamePacket = name === "receive" ? receive(packet, second) === 0 : sends(packet, second);
    const hash = core.call("prediction_hash") >>> 0;
    hashes.add(hash);
    if (!isSamePacket || hash !== third) firstDifference ||= `line ${number + 2}: ${name}`;
    for (let at; (at = core.call("next_event"));) {
      if (core.struct(api.SidestepEvent, at).type === api.EVENT_MESSAGE) ++messages;
    }
  }
  const { snapshots, corrections } = core.struct(api.SidestepStats, core.call("stats"));
  const isScriptRunning = core.call("script_state") === api.SCRIPT_RUNNING;
  const distinctHashes = hashes.size;
  return {
    ...{ snapshots, corrections, messages, isScriptRunning },
    ...{ distinctHashes, firstDifference, receivingMs },
  };
}
