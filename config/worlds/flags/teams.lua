-- Two teams, kept within one player of each other.

local colors = require("numbers").colors

local teams = { NAMES = { "red", "blue" }, OTHER = { red = "blue", blue = "red" } }

local function size(room, team) return #room:team(team).players end

--- The smaller team, or the one that was asked for if they are level. `asked` may be anything.
function teams.choose(room, asked)
  local first = teams.OTHER[asked] and asked or "red"
  local second = teams.OTHER[first]
  return size(room, first) <= size(room, second) and first or second
end

function teams.assign(player, team)
  player.team = team
  player.properties.color = colors[team]
end

--- Moves the newest player of a team that is two or more ahead, and returns that player.
function teams.balance(room)
  for _, team in ipairs(teams.NAMES) do
    local players = room:team(team).players
    if #players > size(room, teams.OTHER[team]) + 1 then
      teams.assign(players[#players], teams.OTHER[team])
      return players[#players]
    end
  end
end

--- The name of a team that has no players, or nil.
function teams.empty(room)
  for _, team in ipairs(teams.NAMES) do
    if size(room, team) == 0 then return team end
  end
end

return teams
