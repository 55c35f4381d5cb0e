return {
  ---Opens a room with Ada and Bob in it.
  meet = function(t, world)
    local room = t:room(world)
    return room, t:join(room, { name = "Ada" }), t:join(room, { name = "Bob" })
  end,
}
