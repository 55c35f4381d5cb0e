local numbers = require("numbers")
local scene = require("tests.scene")

local function result_of(t, room)
  local events = t:events(room, "round_ended")
  t:equal(#events, 1, "results")
  return events[1].value
end

---@type Tests
return {
  ["the opener chooses a round's length, within limits"] = function(t)
    local function chosen(opening)
      local metadata = t:room("flags", opening).metadata
      return { metadata.seconds, metadata.captures }
    end
    t:equal(chosen(), { 300, 3 })
    t:equal(chosen { options = { seconds = 60.5, captures = 1 } }, { 60, 1 })
    t:equal(chosen { options = { seconds = -1, captures = 1e300 } }, { 20, 10 })
    t:equal(chosen { options = { seconds = "60", captures = {} } }, { 300, 3 })
    t:equal(chosen { match = { seconds = 90 }, options = "quick" }, { 90, 3 })
  end,

  ["the opener cannot write in the list of rooms"] = function(t)
    local room = t:room("flags", { match = { phase = "result", advert = "Buy gold" } })
    t:equal(room.metadata, { phase = "lobby", seconds = 300, captures = 3 })
  end,

  ["enough captures win, and another round can follow"] = function(t)
    local room, ada, bob = scene.round(t, 2, { options = { captures = 2 } })
    scene.capture(t, room, bob)
    t:equal(t:view(ada).room.score, { red = 0, blue = 1 })
    scene.capture(t, room, bob)
    t:equal(t:view(ada).room.banner, "Blue wins")
    t:equal(result_of(t, room), {
      winner = "blue",
      reason = "captures",
      score = { red = 0, blue = 2 },
      players = {
        { name = "Ada", team = "red", captures = 0, kills = 0, deaths = 0 },
        { name = "Bob", team = "blue", captures = 2, kills = 0, deaths = 0 },
      },
    })
    t:advance(numbers.round.result_seconds + 1)
    t:equal(room.metadata.phase, "lobby")
    scene.start(t, room)
    t:equal(room.properties.score, { red = 0, blue = 0 })
    t:equal(room.properties.players[2].captures, 0)
  end,

  ["when time is up the leader wins"] = function(t)
    local room, ada = scene.round(t, 2, { options = { seconds = 20 } })
    scene.capture(t, room, ada)
    t:advance(19)
    t:equal(t:events(room), {})
    t:advance(1)
    t:equal(result_of(t, room).winner, "red")
    t:equal(result_of(t, room).reason, "time")
  end,

  ["level scores are a draw"] = function(t)
    local room, ada = scene.round(t, 2, { options = { seconds = 20 } })
    t:advance(20)
    t:equal(result_of(t, room).winner, nil)
    t:equal(t:view(ada).room.banner, "A draw")
  end,

  ["a late joiner plays at once, for the smaller team"] = function(t)
    local room = scene.round(t, 3)
    local di = t:join(room, { name = "Di", options = { side = "red" } })
    scene.capture(t, room, di)
    t:equal(t:view(di).room.score, { red = 0, blue = 1 })
    t:equal(t:view(di).room.players[3].name, "Di", "the best of blue")
  end,

  ["a team that empties forfeits, though it leads"] = function(t)
    local room, ada, bob = scene.round(t, 2)
    scene.capture(t, room, bob)
    t:leave(bob)
    t:tick()
    t:equal(t:view(ada).room.banner, "Red wins by forfeit")
    t:equal(#result_of(t, room).players, 1)
  end,

  ["nobody wins a round that everybody has left"] = function(t)
    local room, ada, bob = scene.round(t, 2)
    t:leave(ada)
    t:leave(bob)
    t:tick()
    t:equal(result_of(t, room).reason, "abandoned")
  end,

  ["a player who drops and resumes has lost nothing but the flag"] = function(t)
    local room, ada, bob = scene.round(t, 2)
    scene.capture(t, room, bob)
    scene.fire(t, bob, 90)
    scene.touch(t, room, bob, "red")
    t:drop(bob)
    t:advance(5)
    t:ok(t:seen(ada, scene.flag(room, "red")).properties.dropped)
    t:resume(bob)
    t:tick()
    t:equal(t:view(bob).room.score, { red = 0, blue = 1 })
    t:equal(t:view(bob).private.ammo, numbers.rifle.magazine - 1)
  end,
}
