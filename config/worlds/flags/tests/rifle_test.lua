local numbers = require("numbers")
local scene = require("tests.scene")

local EAST, SOUTH, WEST = 0, 90, 180

--- Ada faces Bob across the river, with her team-mate Cy between them.
local function duel(t)
  local room, ada, bob, cy = scene.round(t, 3)
  scene.put(room, ada, 18, 17)
  scene.put(room, cy, 18, 17)
  cy:slide(4, 0)
  scene.put(room, bob, 26, 17)
  t:advance(0.2)
  return room, ada, bob, cy
end

---@type Tests
return {
  ["a shot crosses water, and passes a team-mate"] = function(t)
    local _, ada, bob, cy = duel(t)
    scene.fire(t, ada, EAST)
    t:equal({ bob.health, cy.health }, { 100 - numbers.rifle.damage, 100 })
    t:near(t:messages(bob, "tracer")[1].value.to.x, bob.x, 1)
  end,

  ["cover stops a shot, and so does distance"] = function(t)
    local room, ada, bob = duel(t)
    for _, place in ipairs { { row = 12, from = 20, to = 24 }, { row = 13, from = 16, to = 27 } } do
      scene.put(room, ada, place.from, place.row)
      scene.put(room, bob, place.to, place.row)
      t:advance(0.2)
      scene.fire(t, ada, EAST)
    end
    t:equal({ bob.health, ada.private.ammo }, { 100, numbers.rifle.magazine - 2 })
  end,

  ["neither holding nor hammering beats the rate of fire"] = function(t)
    local _, ada, bob = duel(t)
    t:hold(ada, { aim = SOUTH, attack = true })
    t:hold(bob, { aim = SOUTH })
    for _ = 1, 15 do
      t:press(bob, "attack")
      t:tick(2)
    end
    t:equal({ ada.private.ammo, bob.private.ammo }, { 4, 4 }, "left after one second")
  end,

  ["an empty rifle reloads by itself, and only its owner knows"] = function(t)
    local _, ada, bob = duel(t)
    for _ = 1, numbers.rifle.magazine + 1 do scene.fire(t, ada, SOUTH) end
    t:equal(#t:messages(ada, "tracer"), numbers.rifle.magazine)
    t:equal(t:view(ada).private.ammo, 0)
    t:equal(t:seen(bob, ada).properties, { color = numbers.colors.red })
    t:advance(numbers.rifle.reload_seconds)
    t:equal(t:view(ada).private, { ammo = numbers.rifle.magazine })
  end,

  ["a rifle does not fire while it is reloaded"] = function(t)
    local _, ada, bob = duel(t)
    scene.fire(t, ada, SOUTH)
    t:press(ada, "charge")
    t:tick()
    scene.fire(t, ada, EAST)
    t:advance(numbers.rifle.reload_seconds)
    t:equal({ bob.health, ada.private.ammo }, { 100, numbers.rifle.magazine })
  end,

  ["four hits kill, and the dead come back at home"] = function(t)
    local room, ada, bob = duel(t)
    scene.fire(t, bob, SOUTH)
    for _ = 1, 4 do scene.fire(t, ada, EAST) end
    scene.fire(t, bob, WEST)
    t:equal(ada.health, 100, "the dead do not fire")
    t:equal(t:view(bob).private.banner, "Ada shot you")
    local rows = t:view(bob).room.players
    t:equal({ rows[1].kills, rows[3].deaths }, { 1, 1 })
    t:advance(numbers.player.respawn_seconds)
    t:equal({ bob.health, t:view(bob).private }, { 100, { ammo = numbers.rifle.magazine } })
    t:ok(bob:get_dist(scene.flag(room, "blue")) < 10)
  end,
}
