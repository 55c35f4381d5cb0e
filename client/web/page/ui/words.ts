import { hasCode } from "../../src/error.js";
import { SidestepError } from "../../src/index.js";

// The server's own messages are for whoever runs it, and name its settings. Players get these.

export const NEEDS_BACKEND = "This game gives out seats through its own site.";
export const UNREACHABLE = "The server cannot be reached.";
const LOST = "The connection was lost.";
const FULL = "The server is full. Try again in a moment.";
const STOPPED = "The server has stopped.";

const BY_CODE = new Map([
  // Joining
  ["unauthorized", NEEDS_BACKEND],
  ["room_full", "That room is full."],
  ["no_space", "There is no space left to stand in that room."],
  ["too_many_players", FULL],
  ["too_many_rooms", FULL],
  ["too_many_joins", "Too many are joining from your network. Try again in a moment."],
  ["draining", "The server is about to stop. Try again in a moment."],
  ["unknown_world", "That world is not on this server."],
  ["unknown_room", "That room is not open. Check the code, or ask for a new one."],
  ["room_locked", "That room is locked."],
  ["room_mismatch", "That room is playing another kind of game."],
  ["room_unavailable", "That room is not answering. Try again in a moment."],
  ["refused", "The game did not let you in."],
  ["unknown_resume", "You were away too long, or the server restarted. Join again."],
  ["invalid_token", "You are no longer signed in to this game. Sign in again."],
  ["keys_unavailable", "Your account cannot be checked just now. Try again in a moment."],
  ["store_unavailable", "Your saved game cannot be loaded just now. Try again in a moment."],
  ["save_in_use", "Your saved game is still in use in another room. Try again in a moment."],
  [
    "save_unreadable",
    "Your saved game cannot be read. It has been left as it is, for whoever runs this game to mend.",
  ],
  ["bad_url", "This link is damaged. Ask for a new one."],
  ["bad_request", "The player's name or the room's is too long, or cannot be used."],
  ["protocol_version", "The game has been updated. Reload this page."],
  ["protocol_error", "This page cannot follow the game. Try reloading it."],
  ["no_webassembly", "This game needs WebAssembly, which is switched off in your browser."],
  // The way to the server
  ["unreachable", UNREACHABLE],
  ["bad_response", UNREACHABLE],
  ["denied", "The game could not connect. Your network may be blocking it."],
  ["connection_lost", LOST],
  ["timed_out", LOST],
  ["too_slow", "Your connection is too slow to keep up."],
  // Endings
  ["left", ""],
  ["kicked", "You were removed from the game."],
  ["displaced", "You have gone on playing in another window."],
  ["in_use", "You may still be playing in another window."],
  ["room_closed", "The room has been closed."],
  ["room_failed", "Something went wrong in the room, and it had to close."],
  ["room_saved", "The server is restarting."],
  ["server_stopped", STOPPED],
  // Messages
  ["chat_off", "This game has no chat."],
  ["not_connected", "Not sent: there is no connection."],
  ["message_too_large", "That message is too long."],
  ["too_many_messages", "You are sending too fast, so some messages were dropped."],
  ["too_many_packets", "You are sending too fast, so some messages were dropped."],
  ["queue_full", "Not sent: your earlier messages are still on their way."],
  ["malformed_packet", "The game could not read that message."],
  ["bad_value", "The game could not read that message."],
]);

/** The messages of these codes are the script's words to the player. */
const WITH_REASON = ["refused", "kicked", "room_closed"];
/** Unless they are what the server says for an operator, or for a script that gave no reason. */
const STOCK_REASONS = new Map([
  ["an operator removed you", "An operator removed you from the game."],
  ["an operator closed the room", undefined],
  ["the game removed you", undefined],
  ["the game closed the room", undefined],
  ["the room did not let you in", undefined],
  ["the server ended the session", undefined],
  ["", undefined],
]);

function byStatus(status = 0): string {
  if (status === 429) return "Too many are playing from your network. Try again in a moment.";
  if (status === 503) return "The server is too busy. Try again in a moment.";
  if (status === 401 || status === 403) return "The server does not let this page in.";
  return "Something went wrong.";
}

/** What to tell a player about an error. It is empty if they need not be told. */
export function explain(error: unknown): string {
  if (!(error instanceof SidestepError)) return byStatus();
  if (hasCode(error.cause, "server_stopped")) return STOPPED;
  const { code, message, status } = error;
  const words = BY_CODE.get(code) ?? byStatus(status);
  if (!WITH_REASON.includes(code)) return words;
  if (STOCK_REASONS.has(message)) return STOCK_REASONS.get(message) ?? words;
  return `${words.slice(0, -1)}: ${message}`;
}

/** The same, for a message that was not acted on. */
export function explainRefusal(code: string): string {
  return BY_CODE.get(code) ?? "The server did not take that message.";
}
