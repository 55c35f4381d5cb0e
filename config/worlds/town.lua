-- Coin rush: gather coins and bring them to the bank before the round ends.
-- The coins, crates, gate, belt and animals need no script; sidestep.toml declares them.
-- The mud and the throwing of snowballs are in town_predicted.lua.
-- All that a player has ever banked is in their save, and the door in the south leads to a dungeon.

local ROUND_SECONDS = 120
local GATHER_SECONDS = 3
local REGROW_SECONDS = { coin = 8, hen = 15, gem = 30 }

local function regrow(room, prize)
  room:after(REGROW_SECONDS[prize.kind], "regrow", { kind = prize.kind, home = prize.data.home })
end

local function deposit(player)
  local purse = player.properties
  if purse.coins == 0 then return end
  player.save.banked = (player.save.banked or 0) + purse.coins
  player.private.banked = player.save.banked
  player:send("bank", { text = ("You bank %d."):format(purse.coins) })
  purse.score, purse.coins = purse.score + purse.coins, 0
end

local function is_at_door(player) return #player:bounds(0, "dungeon") > 0 end

local function offer_door(room, door, mover)
  if not mover.is_player then return end
  local is_here = is_at_door(mover)
  mover.private.banner = is_here and "Press E to lead all who stand here into the dungeon" or nil
  mover.private.buttons = is_here and { use = "enter" } or nil
end

-- Everybody sees the countdown, and may run to come along.
local function gather_party(room)
  if room.properties.party_call_ends then return end
  room.properties.party_call_ends = room.time + GATHER_SECONDS
  room:after(GATHER_SECONDS, "send_party")
end

local function send_party(room)
  room.properties.party_call_ends = nil
  -- One draw alone would tell the party the generator's state, and so the next party's name.
  local party = ("party-%x"):format(math.random(math.maxinteger) ~ math.random(math.maxinteger))
  for _, player in ipairs(room:players()) do
    if player.connected and is_at_door(player) then
      deposit(player) -- So a refusal has nothing to give back.
      local data = { party = party, home = room.named and room.name or nil }
      data.banked = player.save.banked
      player:transfer({ world = "dungeon", room = party, data = data })
    end
  end
end

-- A player who is hit loses a coin to the thrower.
local function splat(room, ball, thing)
  if thing.kind ~= "player" then return end
  local thrower = room:entity(ball.properties._thrower)
  ball:despawn()
  if thing.properties.coins == 0 or not thrower then return end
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

  on_join = function(room, player, data)
    -- With no store a save starts empty in each room, so the transfer says what it held.
    if type(data) == "table" then player.save.banked = player.save.banked or data.banked end
    player.private.banked = player.save.banked
    player:send("welcome", { text = "Take coins north to the bank. Space throws a snowball." })
  end,

  -- They play on until the dungeon has taken them, and may have found more.
  on_leave = function(room, player)
    if player.transferring then deposit(player) end
  end,

  on_transfer_refused = function(room, player, refusal)
    player:send("door", { text = "The door will not open: " .. refusal.message })
  end,

  on_press = function(room, player, button, name)
    if name == "use" and is_at_door(player) then gather_party(room) end
  end,

  timers = {
    end_round = end_round,
    send_party = send_party,
    regrow = function(room, prize)
      room:spawn(prize.kind, prize.home, { data = { home = prize.home } })
    end,
    melt = function(room, ball) ball:despawn() end,
  },

  areas = {
    bank = {
      on_entered = function(room, bank, mover)
        if mover.is_player then deposit(mover) end
      end,
    },
    dungeon = { on_entered = offer_door, on_exited = offer_door },
  },

  entities = {
    coin = { on_picked_up = regrow },
    gem = { on_picked_up = regrow },
    hen = { on_picked_up = regrow },
  },

  movers = { snowball = { on_bumped = splat } },
}
