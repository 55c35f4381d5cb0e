-- A room goes round four phases: lobby, countdown, round and result.

local flags = require("flags")
local lobby = require("lobby")
local numbers = require("numbers")
local scoreboard = require("scoreboard")
local teams = require("teams")

local rounds = {}

-- A phase has `begin(room)`, and `admit(room, player)` for everyone who is there or comes
-- later. Its `update(room)` runs in each tick, and returns the next phase's name when it is over.
local phases = {}

local function leader(score)
  if score.red ~= score.blue then return score.red > score.blue and "red" or "blue" end
end

local function finish(room, reason, winner)
  local verdict = winner and winner:gsub("^.", string.upper) .. " wins" or "A draw"
  room.properties.banner = reason == "forfeit" and verdict .. " by forfeit" or verdict
  room:emit("round_ended", {
    winner = winner,
    reason = reason,
    score = room.properties.score,
    players = scoreboard.results(room),
  })
  return "result"
end

phases.lobby = {
  begin = function(room) room.properties.score = nil end,
  admit = function(room, player)
    player:release_move()
    lobby.set_ready(player, false)
  end,
  update = function(room) return lobby.update(room) and "countdown" end,
}

phases.countdown = {
  begin = function(room)
    flags.reset(room)
    room.properties.score = { red = 0, blue = 0 }
    room.properties.start_ends = room.time + numbers.round.countdown_seconds
  end,
  admit = function(room, player)
    player.private.actions = nil
    scoreboard.clear(player)
    player:respawn()
    player:override_move()
  end,
  update = function(room)
    if teams.empty(room) then return "lobby" end
    local left = room.properties.start_ends - room.time
    room.properties.banner = ("Starting in %d"):format(math.ceil(left))
    return left <= 0 and "round"
  end,
}

phases.round = {
  begin = function(room)
    local shown = room.properties
    shown.banner, shown.start_ends, shown.round_ends = nil, nil, room.time + room.metadata.seconds
  end,
  admit = function(room, player)
    player:release_move()
    player:send("go", { text = ("Bring the %s flag to yours!"):format(teams.OTHER[player.team]) })
  end,
  update = function(room)
    local score, empty = room.properties.score, teams.empty(room)
    if math.max(score.red, score.blue) >= room.metadata.captures then
      return finish(room, "captures", leader(score))
    elseif #room:players() == 0 then
      return finish(room, "abandoned")
    elseif empty then
      return finish(room, "forfeit", teams.OTHER[empty])
    elseif room.time >= room.properties.round_ends then
      return finish(room, "time", leader(score))
    end
  end,
}

phases.result = {
  begin = function(room)
    flags.reset(room)
    room.properties.round_ends = nil
    room.properties.lobby_ends = room.time + numbers.round.result_seconds
  end,
  admit = function(room, player) player.private.banner = nil end, -- It would cover the room's.
  update = function(room)
    if room.time < room.properties.lobby_ends then return end
    room.properties.lobby_ends = nil
    return "lobby"
  end,
}

local function begin(room, name)
  room.data.phase, room.metadata.phase = name, name
  phases[name].begin(room)
  for _, player in ipairs(room:players()) do rounds.admit(room, player) end
  scoreboard.show(room)
end

--- The opener's `match`, which is in the metadata already, or else their `options` may choose the
--- length of a round. Both come from a player, and so may hold anything.
function rounds.set_up(room, options)
  local metadata = {}
  for name, limits in pairs(numbers.choices) do
    local asked = room.metadata[name] or type(options) == "table" and options[name]
    local chosen = type(asked) == "number" and asked or limits.usual
    metadata[name] = math.floor(math.max(limits.least, math.min(chosen, limits.most)))
  end
  room.metadata = metadata
  begin(room, "lobby")
end

function rounds.admit(room, player) phases[room.data.phase].admit(room, player) end

--- Whether rifles fire and flags can be taken.
function rounds.in_play(room) return room.data.phase == "lobby" or room.data.phase == "round" end

function rounds.score(room, player)
  if room.data.phase ~= "round" then return end
  room.properties.score[player.team] = room.properties.score[player.team] + 1
  scoreboard.add(room, player, "captures")
end

function rounds.update(room)
  local next_phase = phases[room.data.phase].update(room)
  if next_phase then begin(room, next_phase) end
end

return rounds
