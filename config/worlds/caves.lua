-- The caves: find gems, mind the spikes, and spar in the mine.
-- The ladders, platforms and abilities need no script; the map and sidestep.toml declare them.
-- The spikes and the springs are in caves_predicted.lua.

local REGROW_SECONDS, REVIVE_SECONDS, THINK_SECONDS = 20, 5, 0.2
local SIGHT, REACH = 200, 16

local function score(player, points)
  if player and player.is_player then player.properties.score = player.properties.score + points end
end

local function foe_of(sparrer)
  for _, player in ipairs(sparrer:obounds(SIGHT, "player")) do
    if not player.dead and math.abs(player.y - sparrer.y) < sparrer.height then return player end
  end
end

-- An NPC has a stick and buttons, as a player does. It must let go of one to press it again.
local function intent_of(sparrer)
  local foe = foe_of(sparrer)
  if not foe then
    local home = sparrer.data.home
    return { towards = math.abs(home.x - sparrer.x) > sparrer.width and home or nil }
  end
  if sparrer:bounds_dist(foe) > REACH then return { towards = foe } end
  if foe.action_group == "attack" and math.random(2) == 1 then
    return { aim = foe, block = true }
  end
  return { aim = foe, attack = not sparrer:holds("attack") and math.random(3) == 1 }
end

---@type Script
return {
  on_start = function(room)
    for _, entity in ipairs(room:entities()) do
      entity.data.home = { x = entity.x, y = entity.y }
    end
    room:every(THINK_SECONDS, "think")
  end,

  on_join = function(room, player)
    player:send("welcome", { text = "Find the gems, and spar in the mine below." })
  end,

  timers = {
    think = function(room)
      for _, sparrer in ipairs(room:entities("sparrer")) do sparrer.intent = intent_of(sparrer) end
    end,
    revive = function(room, sparrer) sparrer.health = sparrer.max_health end,
    regrow = function(room, home) room:spawn("gem", home, { data = { home = home } }) end,
  },

  entities = {
    gem = {
      on_picked_up = function(room, gem, taker)
        score(taker, 1)
        room:after(REGROW_SECONDS, "regrow", gem.data.home)
      end,
    },
    sparrer = {
      -- In place of vanishing, it gets up again.
      on_died = function(room, sparrer, killer)
        score(killer, 3)
        room:after(REVIVE_SECONDS, "revive", sparrer)
        return false
      end,
    },
  },
}
