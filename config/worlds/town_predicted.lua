-- How things move in the town. Clients run this too, so mud and snowballs are felt at once.

local SPEED, MUD_SPEED = 128, 56
local THROW_BUTTON, THROW_PAUSE_SECONDS = 1, 0.4

local function wade(room, tile, mover)
  if not mover.is_player then return end
  mover.speed = #mover:bounds(0, "mud") > 0 and MUD_SPEED or SPEED
end

local function throw(room, player)
  if room.time < (player.predicted.next_throw or 0) then return end
  player.predicted.next_throw = room.time + THROW_PAUSE_SECONDS
  local ball = room:spawn("snowball", player, { properties = { _thrower = player.id } })
  if not ball then return end -- The redirect has already flung it at something.
  ball:walk(player.facing)
  room:after(1, "melt", ball)
end

---@type PredictedScript
return {
  on_press = function(room, player, button)
    if button == THROW_BUTTON then throw(room, player) end
  end,

  tiles = {
    mud = { on_entered = wade, on_exited = wade },
    -- Crates stay outdoors, where they cannot jam a doorway.
    floor = {
      may_enter = function(room, tile, mover, heading, usual)
        return usual and mover.kind ~= "crate"
      end,
    },
  },

  entities = {
    player = {
      may_cross = function(room, player, mover, heading, usual)
        return usual or (mover.kind == "snowball" and mover.properties._thrower == player.id)
      end,
    },
  },

  movers = {
    -- Whether it has hit a player is for the server to say.
    snowball = {
      on_bumped = function(room, ball, thing)
        if thing.kind ~= "player" then ball:despawn() end
      end,
    },
  },
}
