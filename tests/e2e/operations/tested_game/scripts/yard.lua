local shop = require("rules.shop")

return {
  on_start = function(room, options)
    room.data.options, room.data.roll, room.data.presses = options, math.random(1 << 40), {}
  end,
  may_join = function(room, request)
    return request.options ~= "wrong", "Wrong password"
  end,
  on_join = function(room, player, data, options)
    player.private.bag = {}
    player.data.given = { data, options }
    player:send("hello", player.name)
    if player.name == "Eve" then player:kick("Not you") end
  end,
  on_drop = function(room, player) room:emit("dropped", player.name) end,
  on_resume = function(room, player) room:emit("resumed", player.name) end,
  on_leave = function(room, player) room:emit("left", assert(not player.data.cursed, "cursed")) end,
  on_press = function(room, player, button) table.insert(room.data.presses, button) end,
  on_message = function(room, player, name, value)
    if name == "buy" then shop.sell(player, value) else player:send(name, value) end
  end,
  on_chat = function(room, speaker, text)
    if speaker.team then return text, room:team(speaker.team).players end
  end,
  on_command = function(room, name, value)
    room.data.total = (room.data.total or 0) + value
    return { total = room.data.total }
  end,
  timers = { ring = function(room) room.data.rang = room.tick end },
  entities = {
    coin = {
      on_crossed = function(room, coin)
        while coin.data.endless do print("again") end
        coin.data.crossed = true
      end,
    },
  },
}
