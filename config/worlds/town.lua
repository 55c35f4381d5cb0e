-- Coin rush: gather coins and bring them to the bank before the round ends.
-- The coins, crates, gate, belt and animals need no script; sidestep.toml declares them.

local ROUND_SECONDS = 120
local SPEED, MUD_SPEED = 128, 56
local THROW_BUTTON, THROW_PAUSE_SECONDS = 1, 0.4
local REGROW_SECONDS = { coin = 8, hen = 15, gem = 30 }

local function regrow(room, prize)
  room:after(REGROW_SECONDS[prize.kind], "regrow", { kind = prize.kind, home = prize.data.home })
end

local function wade(room, tile, mover)
  if not mover.is_player then return end
  mover.speed = #mover:bounds(0, "mud") > 0 and MUD_SPEED or SPEED
end

local function deposit(room, bank, mover)
  local purse = mover.properties
  if not mover.is_player or purse.coins == 0 then return end
  mover:send("bank", { text = ("You bank %d."):format(purse.coins) })
  purse.score, purse.coins = purse.score + purse.coins, 0
end

local function throw(room, player)
  if room.time < (player.data.next_throw or 0) then return end
  player.data.next_throw = room.time + THROW_PAUSE_SECONDS
  local ball = room:spawn("snowball", player, { data = { thrower = player } })
  if not ball then return end -- The redirect has already flung it at something.
  ball:walk(player.facing)
  room:after(1, "melt", ball)
end

-- A player who is hit loses a coin to the thrower.
local function splat(room, ball, thing)
  local thrower = ball.data.thrower
  ball:despawn()
  if thing.kind ~= "player" or thing.properties.coins == 0 or not thrower.alive then return end
  thing.properties.coins = thing.properties.coins - 1
  thrower.properties.coins = thrower.properties.coins + 1
end

local function end_round(room)
  local players, podium = room:players(), {}
  table.sort(players, function(a, b) return a.properties.score > b.properties.score end)
  for place, player in ipairs(players) do
    local score = player.properties.score
    if place <= 3 and score > 0 then
      podium[place] = { name = player.name, user_id = player.user_id, score = score }
    end
    player.properties.score = 0
  end
  for _, crate in ipairs(room:entities("crate")) do crate:jump_to(crate.data.home) end
  if #podium == 0 then return end
  room:broadcast("round", { text = ("%s wins with %d!"):format(podium[1].name, podium[1].score) })
  room:emit("round_ended", { podium = podium })
end

---@type Script
return {
  on_start = function(room)
    for _, entity in ipairs(room:entities()) do
      entity.data.home = { x = entity.x, y = entity.y }
    end
    room:every(ROUND_SECONDS, "end_round")
  end,

  on_join = function(room, player)
    player:send("welcome", { text = "Take coins north to the bank. Space throws a snowball." })
  end,

  on_press = function(room, player, button)
    if button == THROW_BUTTON then throw(room, player) end
  end,

  timers = {
    end_round = end_round,
    regrow = function(room, prize)
      room:spawn(prize.kind, prize.home, { data = { home = prize.home } })
    end,
    melt = function(room, ball) ball:despawn() end,
  },

  tiles = {
    mud = { on_entered = wade, on_exited = wade },
    -- Crates stay outdoors, where they cannot jam a doorway.
    floor = {
      may_enter = function(room, tile, mover, heading, usual)
        return usual and mover.kind ~= "crate"
      end,
    },
  },

  areas = { bank = { on_entered = deposit } },

  entities = {
    coin = { on_picked_up = regrow },
    gem = { on_picked_up = regrow },
    hen = { on_picked_up = regrow },
    player = {
      may_cross = function(room, player, mover, heading, usual)
        return usual or (mover.kind == "snowball" and mover.data.thrower == player)
      end,
    },
  },

  movers = { snowball = { on_bumped = splat } },
}
