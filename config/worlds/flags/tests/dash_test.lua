local numbers = require("numbers")
local scene = require("tests.scene")

--- How much further than a walk a press of the button takes them, in the next third of a second.
local function gain(t, room, player)
  scene.put(room, player, 6, 10)
  t:hold(player, { y = 1 })
  t:tick()
  local from = player.y
  t:press(player, "dodge")
  t:tick(10)
  t:hold(player)
  return player.y - from - player.speed / 3
end

---@type Tests
return {
  ["a dash is quick, and must cool down"] = function(t)
    local room, ada = scene.round(t, 2)
    t:near(gain(t, room, ada), 43, 2)
    t:near(gain(t, room, ada), 0, 1)
    t:advance(numbers.dash.cooldown_seconds)
    t:near(gain(t, room, ada), 43, 2)
  end,

  ["others see a dash by its name"] = function(t)
    local _, ada, _, cy = scene.lobby(t, 3)
    t:hold(ada, { y = 1, dodge = true })
    t:tick()
    t:equal(t:seen(cy, ada).action_state, "dash")
  end,

  ["a carrier cannot dash"] = function(t)
    local room, ada = scene.round(t, 2)
    scene.touch(t, room, ada, "blue")
    t:near(gain(t, room, ada), 0, 1)
  end,

  ["nobody dashes out of the countdown"] = function(t)
    local room, ada, bob = scene.lobby(t, 2)
    t:send(ada, "ready")
    t:send(bob, "ready")
    t:advance(0.5)
    t:equal(room.data.phase, "countdown")
    local from = ada.y
    t:hold(ada, { y = 1, dodge = true })
    t:advance(0.5)
    t:equal(ada.y, from)
  end,

  ["dashing, and slowing down with the flag, are predicted"] = function(t)
    local room = t:room("flags")
    local ada = t:join(room, { delay = 0.15 })
    local flag = scene.flag(room, "blue")
    ada:jump_to(flag.x, flag.y - 80)
    t:advance(1)
    t:clear()
    t:hold(ada, { y = 1, dodge = true })
    t:advance(1)
    t:equal(flag.properties.held_by, ada.id)
    t:equal(t:corrections(ada), {})
  end,
}
