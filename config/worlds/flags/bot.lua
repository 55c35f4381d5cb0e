-- A bot that plays one round to win, with only what a player is sent.
--   sidestep bots http://127.0.0.1:7777 --script builtin:flags/bot.lua --count 7 --seconds 600

local rifle = require("numbers").rifle

local NAMES = { "Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Oak", "Yew" }
-- People must be able to beat it.
local REACTION_SECONDS, AIM_ERROR_DEGREES = 0.35, 9

local function is_ours(bot, entity) return entity.properties.color == bot.properties.color end

local function is_away(flag) return flag.properties.held_by or flag.properties.dropped end

local function any(list) return list[math.random(#list)] end

--- One of the ways over the river, so that attackers do not all come by the shortest.
local function any_crossing(bot) return any(bot.room:tiles(any { "bridge", "bridge", "river" })) end

local function fight(bot)
  local foe, distance = bot:nearest("player", function(other)
    return not is_ours(bot, other) and not other.dead and bot:in_sight(other, { "default" })
  end)
  if not foe or distance > rifle.range then
    bot.data.fire_at = nil
    if bot.private.ammo <= rifle.magazine / 2 then bot:press("charge") end
    return
  end
  local angle = math.deg(math.atan(foe.centre_y - bot.centre_y, foe.centre_x - bot.centre_x))
  bot:aim(angle + (math.random() * 2 - 1) * AIM_ERROR_DEGREES)
  bot.data.fire_at = bot.data.fire_at or bot.room.time + REACTION_SECONDS
  if bot.room.time >= bot.data.fire_at then bot:press("attack") end
end

--- The newest of a team of four stays behind.
local function is_defender(bot)
  local older = 0
  for _, other in ipairs(bot.room:players()) do
    if is_ours(bot, other) and other.id < bot.id then older = older + 1 end
  end
  return older == 3
end

local function defend(bot, flag)
  if not bot.walking or bot.blocked then bot:walk_to(bot.room:free_place(flag, 96) or flag) end
end

local function attack(bot, flag)
  local crossing = bot.data.crossing
  if crossing and bot:distance(crossing) < 48 then bot.data.crossing = nil end
  bot:walk_to(bot.data.crossing or flag)
end

local function move(bot)
  local ours = bot:nearest("flag", function(flag) return is_ours(bot, flag) end)
  local theirs = bot:nearest("flag", function(flag) return not is_ours(bot, flag) end)
  local must_rescue = is_away(ours)
    and (theirs.properties.held_by or bot:distance(ours) < bot:distance(theirs))

  if theirs.properties.held_by == bot.id or must_rescue then
    bot:walk_to(ours)
  elseif is_away(theirs) then
    bot:walk_to(theirs) -- To escort it, or to pick it up.
  elseif is_defender(bot) then
    defend(bot, ours)
  else
    attack(bot, theirs)
  end
end

---@type BotScript
return {
  join = function(bot)
    return { world = "flags", name = NAMES[(bot.number - 1) % #NAMES + 1] .. " (bot)" }
  end,

  on_change = function(bot, owner, path, value)
    if owner == "private" and path == "actions" and value and value[1].value then
      bot:send("ready", true)
    elseif owner == "room" and path == "lobby_ends" and value and bot.data.has_played then
      bot:finish()
    end
  end,

  on_tick = function(bot)
    if bot.dead or not bot.room.properties.round_ends or not bot.private.ammo then
      bot:stop_walking()
      bot.data.crossing = bot.data.crossing or any_crossing(bot)
      return
    end
    bot.data.has_played = true
    move(bot)
    fight(bot)
  end,

  on_hit = function(bot, hit)
    if hit.attacker == bot and hit.killed then bot:count("kills") end
  end,
}
