return {
  on_start = function(room)
    room:spawn("coin", 100, 40)
    room:spawn("guard", 70, 20, { properties = { rank = 3 } })
  end,

  on_press = function(room, player, button, name)
    player:send("pressed", { button = name, aim = player.input.aim })
  end,

  -- One of each sort of change that a client is told of.
  on_message = function(room, player, name, value)
    local guard = room:entities("guard")[1]
    guard:move_platform(5, 3, 2)
    guard:hit({ damage = 8, attacker = player })
    guard.intent = { block = true, aim = 180 }
    room:entities("coin")[1]:despawn()
    room:tile(6, 1).kind = "rubble"
    player:send("heard", { name = name, value = value })
  end,
}
