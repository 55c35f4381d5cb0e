import { fromBinary } from "@bufbuild/protobuf";

import { attempt, SidestepError } from "./error.js";
import type { Hit, Tell } from "./events.js";
import { Hit_Outcome, ServerMessageSchema } from "./generated/game_pb.js";
import { readPlain } from "./plain.js";

const OUTCOMES: Partial<Record<number, Hit["outcome"]>> = {
  [Hit_Outcome.BLOCKED]: "blocked",
  [Hit_Outcome.DODGED]: "dodged",
};

/** Tells of a ServerMessage, unless it is one that only the core acts on. */
export function tellMessage(bytes: Uint8Array, tell: Tell): void {
  const body = attempt(() => fromBinary(ServerMessageSchema, bytes))?.body;
  if (!body) {
    throw new SidestepError("protocol_error", "the server sent a message that cannot be read");
  }
  if (body.case === "chat") {
    const { name, text, entity, spectator } = body.value;
    tell("chat", { name, text, entity, spectator });
  } else if (body.case === "custom") {
    tell("message", { name: body.value.name, value: readPlain(body.value.value) });
  } else if (body.case === "hit") {
    const { tick, attacker, target, damage, killed } = body.value;
    const outcome = OUTCOMES[body.value.outcome] ?? "landed";
    tell("hit", { tick, attacker, target, damage, killed, outcome });
  } else if (body.case === "refusal") {
    tell("refusal", { code: body.value.code, message: body.value.message });
  } else if (body.case === "draining") {
    tell("draining", { secondsLeft: body.value.secondsLeft });
  } else if (body.case === "moveChain") {
    tell("moveChain", body.value);
  }
}
