-- The keep: gather gems, lower the vault with its lever, and end a lap at the east tower's switch.
-- The door, the lift and the teleporters need no script; their lines' specials work them.
-- The lever is in keep_predicted.lua.

local SLIME = 7 -- A sector's special.
local VAULT_SPEED = 64
local REGROW_SECONDS, REVIVE_SECONDS, THINK_SECONDS, STING_SECONDS = 20, 5, 0.2, 1
local SIGHT, REACH = 256, 16

local function score(player, points)
  if player and player.is_player then player.properties.score = player.properties.score + points end
end

local function intent_of(sparrer)
  for _, foe in ipairs(sparrer:obounds(SIGHT, "player")) do
    if not foe.dead and sparrer:in_sight(foe) then
      if sparrer:bounds_dist(foe) > REACH then return { towards = foe } end
      return { aim = foe, attack = not sparrer:holds("attack") and math.random(3) == 1 }
    end
  end
end

local function sting(room)
  for _, pit in ipairs(room:sectors { special = SLIME }) do
    for _, wader in ipairs(pit.contents) do
      if wader.is_character and wader.elevation <= pit.floor then wader:hit { damage = 10 } end
    end
  end
end

---@type Script
return {
  on_start = function(room)
    room:every(THINK_SECONDS, "think")
    room:every(STING_SECONDS, "sting")
  end,

  on_join = function(room, player)
    player.data.lap_start = room.time
    player:send("welcome", { text = "Use doors and levers. The way out is in the east tower." })
  end,

  on_level_exit = function(room, line, player)
    local seconds = room.time - player.data.lap_start
    room:broadcast("lap", { text = ("%s is out in %.1f s!"):format(player.name, seconds) })
    score(player, 5)
    player.data.lap_start = room.time
    player:respawn()
  end,

  timers = {
    sting = sting,
    think = function(room)
      for _, sparrer in ipairs(room:entities("sparrer")) do sparrer.intent = intent_of(sparrer) end
    end,
    raise_vault = function(room, was) was.vault:move_floor(was.height, VAULT_SPEED) end,
    revive = function(room, sparrer) sparrer.health = sparrer.max_health end,
    regrow = function(room, place) room:spawn("gem", place) end,
  },

  entities = {
    gem = {
      on_picked_up = function(room, gem, taker)
        score(taker, 1)
        room:after(REGROW_SECONDS, "regrow", { x = gem.x, y = gem.y })
      end,
    },
    sparrer = {
      on_died = function(room, sparrer, killer)
        score(killer, 3)
        room:after(REVIVE_SECONDS, "revive", sparrer)
        return false
      end,
    },
  },
}
