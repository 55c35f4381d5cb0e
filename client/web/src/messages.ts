import { fromBinary } from "@bufbuild/protobuf";

import { SidestepError } from "./error.js";
import type { Hit, Tell } from "./events.js";
import { Hit_Outcome, type ServerMessage, ServerMessageSchema } from "./generated/game_pb.js";
import { readPlain } from "./plain.js";

const OUTCOMES: Partial<Record<number, Hit["outcome"]>> = {
  [Hit_Outcome.BLOCKED]: "blocked",
  [Hit_Outcome.DODGED]: "dodged",
};

function decode(bytes: Uint8Array): ServerMessage {
  try {
    return fromBinary(ServerMessageSchema, bytes);
  } catch {
    throw new SidestepError("protocol_error", "the server sent a message that cannot be read");
  }
}

/** Tells of a ServerMessage, unless it is one that only the core acts on. */
export function tellMessage(bytes: Uint8Array, tell: Tell): void {
  const { body } = decode(bytes);
  switch (body.case) {
    case "chat": {
      const { name, text, entity } = body.value;
      tell("chat", { name, text, entity });
      break;
    }
    case "custom":
      tell("message", { name: body.value.name, value: readPlain(body.value.value) });
      break;
    case "hit": {
      const { tick, attacker, target, damage, killed } = body.value;
      const outcome = OUTCOMES[body.value.outcome] ?? "landed";
      tell("hit", { tick, attacker, target, damage, killed, outcome });
      break;
    }
    case "refusal":
      tell("refusal", { code: body.value.code, message: body.value.message });
      break;
    case "draining":
      tell("draining", { secondsLeft: body.value.secondsLeft });
      break;
    case "moveChain":
      tell("moveChain", body.value);
      break;
  }
}
