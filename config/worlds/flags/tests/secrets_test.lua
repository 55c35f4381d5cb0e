-- What each client is told, and what it is not.

local numbers = require("numbers").hiding
local scene = require("tests.scene")

local NORTH, EAST, WEST = 270, 0, 180

--- Ada is in a bush by the middle bridge. Bob looks on from across the river, and Cy is at home.
local function ambush(t)
  local room, ada, bob, cy = scene.round(t, 3)
  scene.put(room, ada, 19, 14)
  scene.put(room, bob, 24, 14)
  t:advance(0.3)
  return room, ada, bob, cy
end

local function heard(t, listener)
  local lines = {}
  for at, line in ipairs(t:chat(listener)) do lines[at] = line.text end
  return lines
end

---@type Tests
return {
  ["team-mates and flags are seen from anywhere, and foes are not"] = function(t)
    local room, ada, bob, cy = scene.round(t, 3)
    scene.put(room, cy, 38, 17) -- A wall is between her and Bob.
    scene.put(room, bob, 38, 13)
    t:advance(0.3)
    t:ok(t:sees(ada, cy) and t:sees(ada, scene.flag(room, "blue")))
    t:ok(not t:sees(ada, bob) and not t:sees(bob, cy))
  end,

  ["a bush hides you from foes, until you fire"] = function(t)
    local _, ada, bob, cy = ambush(t)
    t:ok(t:sees(ada, bob) and t:sees(cy, ada) and not t:sees(bob, ada))
    scene.fire(t, ada, NORTH)
    t:ok(t:sees(bob, ada))
    t:equal(#t:messages(bob, "tracer"), 1)
    t:advance(numbers.reveal_seconds)
    t:ok(not t:sees(bob, ada))
  end,

  ["a hit flushes you out of a bush"] = function(t)
    local _, ada, bob = ambush(t)
    scene.fire(t, bob, WEST)
    t:ok(ada.health < 100 and t:sees(bob, ada))
  end,

  ["so does a foe who comes near"] = function(t)
    local room, ada, bob = ambush(t)
    scene.put(room, bob, 19, 13)
    t:tick()
    t:ok(t:sees(bob, ada))
  end,

  ["nothing hides a carrier"] = function(t)
    local room, ada, bob = ambush(t)
    scene.touch(t, room, ada, "blue")
    scene.put(room, ada, 2, 16)
    t:advance(0.3)
    t:ok(t:sees(bob, ada))
  end,

  ["a tracer goes only to those who see the shooter"] = function(t)
    local room, ada, bob, cy = scene.round(t, 3)
    local fan = t:join(room, { spectator = true })
    scene.put(room, ada, 38, 17)
    scene.put(room, bob, 38, 13)
    scene.fire(t, ada, NORTH)
    t:equal(#t:messages(cy, "tracer"), 1)
    t:equal({ t:messages(bob), t:messages(fan) }, { {}, {} })
  end,

  ["a tracer ends at its victim, for the shooter's team too"] = function(t)
    local _, ada, bob, cy = ambush(t)
    scene.fire(t, ada, EAST)
    t:near(t:messages(ada, "tracer")[1].value.to.x, bob.x, 1)
    t:near(t:messages(cy, "tracer")[1].value.to.x, bob.x, 1)
  end,

  ["a spectator sees no players, unless the backend made them a referee"] = function(t)
    local room, ada = ambush(t)
    local fan = t:join(room, { spectator = true, options = { referee = true } })
    local referee = t:join(room, { spectator = true, data = { referee = true } })
    scene.put(room, ada, 5, 16)
    t:advance(0.3)
    t:ok(t:sees(referee, ada) and not t:sees(fan, ada))
  end,

  ["team chat stays in the team, and spectators' among them"] = function(t)
    local room, ada, bob, cy = scene.round(t, 3)
    local fan = t:join(room, { spectator = true })
    t:say(ada, "/t go north")
    t:say(ada, "good luck")
    t:tick()
    t:say(fan, "she is in the bush")
    t:tick()
    t:equal(heard(t, cy), { "(team) go north", "good luck" })
    t:equal(heard(t, bob), { "good luck" })
    t:equal(heard(t, fan), { "good luck", "she is in the bush" })
  end,
}
