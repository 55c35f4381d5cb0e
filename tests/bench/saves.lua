-- Each player has a save of about 250 bytes of JSON, and it changes once a second.
return {
  on_join = function(room, player)
    player.save = {
      gold = 0,
      level = 1,
      title = "Apprentice",
      position = { x = player.x, y = player.y },
      items = { "axe", "rope", "lantern", "map", "bread", "bread", "key", "flint", "cloak", "bow" },
      quests = { rats = "done", ferry = "begun", crown = "offered" },
    }
    room:after(math.random(), "earn", player)
  end,
  timers = {
    earn = function(room, player)
      if not player.alive then return end
      player.save.gold = player.save.gold + 1
      room:after(1, "earn", player)
    end,
  },
}
