-- What each player has done in this round, and the list that shows it to everyone.

local teams = require("teams")

local scoreboard = {}

function scoreboard.clear(player)
  player.data.tally = { captures = 0, kills = 0, deaths = 0 }
end

--- A list of `describe(player)`: red before blue, and the best of each first.
local function rows_of(room, describe)
  local rows = table.list()
  for _, team in ipairs(teams.NAMES) do
    local players = room:team(team).players
    table.sort(players, function(one, other)
      local a, b = one.data.tally, other.data.tally
      if a.captures ~= b.captures then return a.captures > b.captures end
      return a.kills > b.kills
    end)
    for _, player in ipairs(players) do table.insert(rows, describe(player)) end
  end
  return rows
end

local function with_tally(player, row)
  for name, count in pairs(player.data.tally) do row[name] = count end
  return row
end

function scoreboard.show(room)
  room.properties.players = rows_of(room, function(player)
    local row = { name = player.name, color = player.properties.color }
    if room.data.phase ~= "lobby" then return with_tally(player, row) end
    row.ready = player.data.ready
    return row
  end)
end

function scoreboard.add(room, player, name)
  player.data.tally[name] = player.data.tally[name] + 1
  scoreboard.show(room)
end

--- For the game's backend. Players are not shown one another's `user_id`.
function scoreboard.results(room)
  return rows_of(room, function(player)
    return with_tally(player, { name = player.name, user_id = player.user_id, team = player.team })
  end)
end

return scoreboard
