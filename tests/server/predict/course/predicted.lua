-- From the west: a key, mud, three ramps, a gate, boots, a lock that takes the key, and a wind that
-- blows the player back to the start. Each tells everybody when it is felt.

local SPEED, BOOSTED_SPEED = 150, 260

local function felt(room, what) room:broadcast("felt", what) end

local function set_speed(room, player)
  local mud = player:bounds(0, "mud")[1]
  local is_boosted = room.time < (player.predicted.boost_ends or 0)
  player.speed = mud and mud.properties.speed or is_boosted and BOOSTED_SPEED or SPEED
end

local function wade(room, tile, player)
  set_speed(room, player)
  felt(room, "mud")
end

local dash = { track = "action", cooldown = 1 }

function dash.begins(room, player) return player:presses("dodge") end

function dash.handle(room, player, state)
  state.way = state.way or (player.facing:find("west") and -1 or 1)
  state.ticks = (state.ticks or 0) + 1
  if state.ticks > 5 then return end
  return state, { velocity = { x = 420 * state.way * math.cos(state.ticks / 9), up = 0 } }
end

local air_jump = { track = "move" }

function air_jump.begins(room, player)
  return player:presses("jump") and not player.contacts.floor and not player.predicted.air_jumped
end

function air_jump.handle(room, player, state)
  if not state.done then return { done = true }, { velocity = { up = 420 } } end
end

---@type PredictedScript
return {
  on_player_tick = set_speed,

  on_press = function(room, player, button, name)
    if name == "dodge" and player:cooldown("dash") > 0 then felt(room, "cooldown") end
  end,

  states = { dash = dash, air_jump = air_jump },

  tiles = {
    mud = { on_entered = wade, on_exited = wade },
    ramp = {
      on_entered = function(room, tile, player)
        felt(room, "ramp " .. room.move.depth)
        player:slide(72, 0)
      end,
    },
    gate = {
      may_enter = function(room, tile, player) return player.private.key end,
      on_entered = function(room) felt(room, "open gate") end,
      on_bumped = function(room) felt(room, "shut gate") end,
    },
    key = { on_entered = function(room, tile, player) player.private.key = true end },
    lock = { on_entered = function(room, tile, player) player.private.key = nil end },
    wind = {
      on_entered = function(room, tile, player)
        felt(room, "wind")
        player:jump_to(math.random(40, 250), math.random(40, 100))
      end,
    },
  },

  entities = {
    boots = {
      on_picked_up = function(room, boots, player)
        player.predicted.boost_ends = room.time + boots.properties.seconds
        felt(room, "boots")
      end,
    },
    player = {
      on_move_state = function(room, player, state)
        if player.contacts.floor then player.predicted.air_jumped = nil end
        if state ~= "air_jump" then return end
        player.predicted.air_jumped = true
        felt(room, "double jump")
      end,
      on_action_state = function(room, player, state)
        if state == "dash" then felt(room, "dash") end
      end,
    },
  },
}
