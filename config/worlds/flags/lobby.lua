-- Between rounds, players warm up and say when they are ready.

local numbers = require("numbers").round
local scoreboard = require("scoreboard")
local teams = require("teams")

local lobby = {}

function lobby.set_ready(player, ready)
  player.data.ready = ready
  player.private.actions = {
    { label = ready and "Not ready" or "Ready", send = "ready", value = not ready },
  }
end

--- Whether each team has somebody ready, and whether everybody is. Those who have dropped are
--- neither counted nor waited for.
local function readiness(room)
  local has_ready, everybody = {}, true
  for _, player in ipairs(room:players()) do
    if player.connected and player.data.ready then has_ready[player.team] = true end
    if player.connected and not player.data.ready then everybody = false end
  end
  return has_ready.red and has_ready.blue, everybody
end

--- Returns true when the round should start.
function lobby.update(room)
  local moved = teams.balance(room)
  if moved then
    moved:respawn()
    moved:send("team", { text = ("You move to %s, to even the teams."):format(moved.team) })
    scoreboard.show(room)
  end

  local shown = room.properties
  shown.banner = teams.empty(room) and "Warm up, or invite a friend" or "Warm up, and press Ready"
  local both_teams, everybody = readiness(room)
  shown.start_ends = both_teams and (shown.start_ends or room.time + numbers.lobby_seconds) or nil
  return both_teams and (everybody or room.time >= shown.start_ends)
end

return lobby
