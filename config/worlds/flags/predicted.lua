-- How players move. Clients run this too, and are sent it and numbers.toml, but no other file.

local numbers = require("numbers")

--- One who stands on the other team's flag is about to be given it, unless the round is over.
local function has_flag(room, player)
  for _, flag in ipairs(room:entities("flag")) do
    local shown = flag.properties
    if shown.held_by == player.id then return true end
    local is_free = not shown.held_by and shown.color ~= player.properties.color
    if is_free and not room.properties.lobby_ends and player:bounds_dist(flag) < 0 then
      return true
    end
  end
  return false
end

---@type StateDefinition
local dash = { track = "action", cooldown = numbers.dash.cooldown_seconds }

function dash.begins(room, player)
  if not player:presses("dodge") or player.move_overridden then return false end
  return (player.input.x ~= 0 or player.input.y ~= 0) and not has_flag(room, player)
end

function dash.handle(room, player, state)
  state.angle = state.angle or math.atan(player.input.y, player.input.x)
  state.ticks = (state.ticks or 0) + 1
  if state.ticks > numbers.dash.seconds * room.tick_rate or player.move_overridden then return end
  local speed, angle = numbers.dash.speed, state.angle
  return state, { velocity = { x = speed * math.cos(angle), y = speed * math.sin(angle) } }
end

---@type PredictedScript
return {
  on_player_tick = function(room, player)
    player.speed = has_flag(room, player) and numbers.player.carrier_speed or numbers.player.speed
  end,

  states = { dash = dash },
}
