-- Who sees whom. The server does the walls; this adds bushes, and the minimap.

local numbers = require("numbers").hiding

local hiding = {}

local function in_bush(room, player)
  return room:tile_at(player.centre_x, player.centre_y).kind == "bush"
end

local function foe_is_near(player)
  for _, other in ipairs(player:obounds(numbers.notice_distance, "player")) do
    if other.team ~= player.team and not other.dead then return true end
  end
  return false
end

local function is_hidden(room, player)
  if player.data.flag or room.time < (player.data.revealed_until or 0) then return false end
  return in_bush(room, player) and not foe_is_near(player)
end

function hiding.update(room)
  for _, player in ipairs(room:players()) do
    player.visible_to = is_hidden(room, player) and "team" or "all"
    -- The flag is on every minimap, so its carrier is no secret.
    player.always_visible_to = player.data.flag and "all" or "team"
  end
end

--- No bush hides this player for a while.
function hiding.reveal(room, player)
  player.data.revealed_until = room.time + numbers.reveal_seconds
end

return hiding
