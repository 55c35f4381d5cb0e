local numbers = require("numbers").round
local scene = require("tests.scene")

local function teams_of(room)
  local names = {}
  for at, player in ipairs(room:players()) do names[at] = player.team end
  return table.concat(names, " ")
end

---@type Tests
return {
  ["a side is granted while the teams stay level"] = function(t)
    local room = t:room("flags")
    for _ = 1, 8 do t:join(room, { options = { side = "blue" } }) end
    t:equal(teams_of(room), "blue red blue red blue red blue red")
    t:equal(select(3, t:join(room)), "room_full")
  end,

  ["a side that makes no sense is ignored"] = function(t)
    local room = t:room("flags")
    for _, options in ipairs { { side = "green" }, "blue", { side = { "blue" } }, 7 } do
      t:join(room, { options = options })
    end
    t:equal(teams_of(room), "red blue red blue")
  end,

  ["each player starts at a place of their own"] = function(t)
    local room, taken = scene.lobby(t, 8), {}
    for _, player in ipairs(room:players()) do
      t:equal(taken[player.loc], nil)
      taken[player.loc] = player
    end
  end,

  ["the lobby evens the teams when players leave"] = function(t)
    local room, _, bob, cy, di = scene.lobby(t, 4)
    t:leave(bob)
    t:leave(di)
    t:tick()
    t:equal(teams_of(room), "red blue")
    t:ok(cy:get_dist(scene.flag(room, "blue")) < 10, "Cy starts again on the blue side")
    t:equal(t:view(cy).room.players[2].color, cy.properties.color)
  end,

  ["somebody alone can practise, and no round starts"] = function(t)
    local room, ada = scene.lobby(t, 1)
    t:send(ada, "ready")
    scene.fire(t, ada, 90)
    scene.capture(t, room, ada)
    t:advance(numbers.lobby_seconds + 1)
    t:equal(#t:messages(ada, "tracer"), 1)
    t:equal(t:messages(ada, "flag")[2].value.text, "Ada captures the blue flag!")
    t:equal(room.data.phase, "lobby")
    t:equal(t:view(ada).room.banner, "Warm up, or invite a friend")
  end,

  ["two who are ready start a round, and are held for the countdown"] = function(t)
    local room, ada, bob = scene.lobby(t, 2)
    t:send(ada, "ready")
    t:tick()
    t:equal(t:view(bob).room.players[1], { name = "Ada", color = "#ff6b6b", ready = true })
    t:send(bob, "ready")
    t:tick()
    t:equal(room.metadata.phase, "countdown")
    local x = ada.x
    t:hold(ada, { x = 1, attack = true })
    t:advance(numbers.countdown_seconds - 0.2)
    t:equal({ ada.x, #t:messages(ada, "tracer") }, { x, 0 })
    t:advance(0.5)
    t:equal(room.metadata.phase, "round")
    t:ok(ada.x > x)
  end,

  ["one who is not ready is waited for, but not for ever"] = function(t)
    local room, ada, bob = scene.lobby(t, 3)
    t:send(ada, "ready")
    t:send(bob, "ready")
    t:advance(numbers.lobby_seconds - 1)
    t:equal(room.data.phase, "lobby")
    t:advance(2)
    t:equal(room.data.phase, "countdown")
  end,

  ["taking it back stops the wait"] = function(t)
    local room, ada, bob = scene.lobby(t, 3)
    t:send(ada, "ready")
    t:send(bob, "ready")
    t:advance(1)
    t:send(bob, "ready", false)
    t:advance(numbers.lobby_seconds)
    t:equal(room.data.phase, "lobby")
    t:equal(room.properties.start_ends, nil)
  end,

  ["one who has dropped is not waited for"] = function(t)
    local room, ada, bob, cy = scene.lobby(t, 3)
    t:drop(cy)
    t:send(ada, "ready")
    t:send(bob, "ready")
    t:tick()
    t:equal(room.data.phase, "countdown")
  end,

  ["a team that empties stops the countdown"] = function(t)
    local room, ada, bob = scene.lobby(t, 2)
    t:send(ada, "ready")
    t:send(bob, "ready")
    t:advance(1)
    t:leave(bob)
    local x = ada.x
    t:hold(ada, { x = 1 })
    t:advance(0.5)
    t:equal(room.data.phase, "lobby")
    t:ok(ada.x > x)
    t:equal(t:events(room), {})
  end,
}
