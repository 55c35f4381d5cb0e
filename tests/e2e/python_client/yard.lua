local starts = { Ada = { 20, 24 }, Bob = { 90, 70 } }

return {
  -- These fill the low slots, so that a later player's bit is past the first byte of `moved`.
  on_start = function(room)
    for n = 1, 9 do room:spawn("pebble", 132, 16 + 4 * n) end
  end,

  on_join = function(room, player)
    local start = starts[player.name]
    if start then player:jump_to(start[1], start[2]) end
  end,

  on_message = function(room, player, name, value)
    if name == "state" then
      player.team = "red"
      room.properties.it, room:team("red").properties.it = value, value
      player.private.it, player.properties.it = value, value
      return
    end
    room:broadcast("heard", { from = player.name, name = name, value = value })
  end,
}
