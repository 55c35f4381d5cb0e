return {
  on_start = function(room) room.properties[room.world] = "here" end,

  on_join = function(room, player, data)
    if room.world == "relay" or (room.world == "hub" and player.name == "Traveller") then
      player:transfer({ world = "pit", data = data })
      return
    end
    player.private.coins = player.save.coins or 0
    player:send("arrived", { text = "Welcome to the " .. room.world, gift = data and data.gift })
  end,

  on_message = function(room, player, name, value)
    if name == "earn" then
      player.save.coins = (player.save.coins or 0) + 1
      player.private.coins = player.save.coins
    elseif name == "go" then
      player:send("farewell", room.world)
      player:transfer({ world = value.world, room = value.room, data = { gift = "rope" } })
    end
  end,
}
