-- Dying, and coming back.

local flags = require("flags")
local numbers = require("numbers").player
local rifle = require("rifle")
local scoreboard = require("scoreboard")

local lives = {}

function lives.on_died(room, player, killer)
  flags.drop(room, player)
  player.layers = {} -- Shots pass over the dead.
  player.private.respawn_ends = room.time + numbers.respawn_seconds
  scoreboard.add(room, player, "deaths")
  if killer then
    player.private.banner = killer.name .. " shot you"
    scoreboard.add(room, killer, "kills")
  end
  return false -- They lie there until `lives.update` raises them.
end

--- Players pass through one another, so each needs a spawn point of their own.
local function spawn_point(room, player)
  local spawns = room:landmarks(player.team .. " spawn")
  for at, other in ipairs(room:team(player.team).players) do
    if other == player then return spawns[(at - 1) % #spawns + 1] end
  end
end

function lives.on_respawned(room, player)
  player:jump_to(spawn_point(room, player))
  player.layers = { player.team }
  player.private.banner, player.private.respawn_ends = nil, nil
  rifle.fill(player)
end

function lives.update(room, player)
  if player.dead and room.time >= player.private.respawn_ends then player:respawn() end
end

return lives
