local numbers = require("numbers")
local scene = require("tests.scene")

--- Ada takes the blue flag to the middle bridge, and dies there.
local function drop_on_bridge(t, room, ada)
  scene.touch(t, room, ada, "blue")
  scene.put(room, ada, 20, 12)
  t:tick()
  ada:hit({ damage = 100 })
  t:tick()
  t:ok(scene.flag(room, "blue").properties.dropped)
  t:equal(scene.flag(room, "blue").loc, room:tile(20, 12))
end

---@type Tests
return {
  ["the map is the same from both ends"] = function(t)
    local room = t:room("flags")
    for row = 0, 24 do
      for column = 0, 21 do
        t:equal(room:tile(column, row).kind, room:tile(44 - column, row).kind)
      end
    end
    t:equal(scene.flag(room, "red").loc.column, 44 - scene.flag(room, "blue").loc.column)
  end,

  ["a flag goes with its carrier, who is slower"] = function(t)
    local room, ada, bob = scene.round(t, 2)
    scene.touch(t, room, ada, "blue")
    t:hold(ada, { y = 1 })
    t:advance(0.3)
    local flag = t:seen(bob, scene.flag(room, "blue"))
    t:equal(flag.properties.held_by, ada.id)
    t:near(flag.y, ada.y, 1)
    t:equal(ada.speed, numbers.player.carrier_speed)
    scene.touch(t, room, ada, "red")
    t:equal(scene.flag(room, "blue").loc, room:tile(40, 12))
    t:tick() -- Speeds are set as each tick starts.
    t:equal(ada.speed, numbers.player.speed)
  end,

  ["only one of two takes a flag"] = function(t)
    local room, ada, _, cy = scene.round(t, 3)
    cy:jump_to(scene.flag(room, "blue"))
    scene.touch(t, room, ada, "blue")
    t:advance(1)
    t:equal(#t:messages(ada, "flag"), 1)
  end,

  ["there is no capture until your own flag is home"] = function(t)
    local room, ada, bob = scene.round(t, 2)
    scene.touch(t, room, bob, "red")
    scene.put(room, bob, 20, 12)
    scene.touch(t, room, ada, "blue")
    ada:jump_to(room:landmark("red flag"))
    t:advance(1)
    t:equal(room.properties.score.red, 0)
    bob:hit({ damage = 100 })
    t:advance(numbers.flag.return_seconds + 0.1)
    t:equal(room.properties.score.red, 1)
  end,

  ["a dropped flag is returned by its own team"] = function(t)
    local room, ada, bob = scene.round(t, 2)
    drop_on_bridge(t, room, ada)
    scene.touch(t, room, bob, "blue")
    t:equal(scene.flag(room, "blue").properties, { color = numbers.colors.blue })
    t:equal(scene.flag(room, "blue").loc, room:tile(40, 12))
  end,

  ["a dropped flag is taken up by the other team"] = function(t)
    local room, ada, _, cy = scene.round(t, 3)
    drop_on_bridge(t, room, ada)
    scene.touch(t, room, cy, "blue")
    t:advance(numbers.flag.return_seconds + 1)
    t:equal(scene.flag(room, "blue").properties.held_by, cy.id)
  end,

  ["a carrier who leaves drops the flag"] = function(t)
    local room, ada, bob = scene.round(t, 3)
    scene.touch(t, room, ada, "blue")
    t:leave(ada)
    t:tick()
    local flag = t:seen(bob, scene.flag(room, "blue"))
    t:equal(flag.properties, { color = numbers.colors.blue, dropped = true })
  end,
}
