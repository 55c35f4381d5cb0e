-- The towers: climb for gems, keep out of the lava, and strike from the air for double damage.
-- The lava and the springs are in towers_predicted.lua.

local lava = require("towers_lava")

local REGROW_SECONDS, REVIVE_SECONDS, THINK_SECONDS = 20, 5, 0.2
local SIGHT, REACH = 96, 12

local function score(player, points)
  if player and player.is_player then player.properties.score = player.properties.score + points end
end

-- A sparrer keeps the peace until it is hit, and forgives whoever gets away.
local function intent_of(sparrer)
  local foe = sparrer.data.foe
  if not foe or not foe.alive or foe.dead or sparrer:bounds_dist(foe) > SIGHT then
    sparrer.data.foe = nil
    return nil
  end
  if sparrer:bounds_dist(foe) > REACH then return { towards = foe } end
  return { aim = foe, attack = not sparrer:holds("attack") and math.random(2) == 1 }
end

local function weigh(room, target, hit)
  if hit.attacker and not hit.ranged and not hit.attacker.contacts.floor then
    hit.damage = 2 * hit.damage
  end
end

---@type Script
return {
  on_start = function(room)
    room:every(THINK_SECONDS, "think")
    room:every(lava.BURN_SECONDS, "burn")
  end,

  on_join = function(room, player)
    player:send("welcome", { text = "Climb for the gems. A blow from the air counts double." })
  end,

  timers = {
    burn = function(room)
      for _, sparrer in ipairs(room:entities("sparrer")) do lava.burn(sparrer) end
    end,
    think = function(room)
      for _, sparrer in ipairs(room:entities("sparrer")) do sparrer.intent = intent_of(sparrer) end
    end,
    revive = function(room, sparrer) sparrer.health = sparrer.max_health end,
    regrow = function(room, place) room:spawn("gem", place) end,
  },

  entities = {
    player = { on_hit = weigh },
    gem = {
      on_picked_up = function(room, gem, taker)
        score(taker, 1)
        room:after(REGROW_SECONDS, "regrow", { x = gem.x, y = gem.y, elevation = gem.elevation })
      end,
    },
    sparrer = {
      on_hit = function(room, sparrer, hit)
        sparrer.data.foe = hit.attacker
        weigh(room, sparrer, hit)
      end,
      on_died = function(room, sparrer, killer)
        score(killer, 3)
        room:after(REVIVE_SECONDS, "revive", sparrer)
        return false
      end,
    },
  },
}
