local deeds = { "earn", "earn", "spend", "give", "give", "give", "draw", "deposit", "withdraw" }
local serial -- All the bots of a run share it.

return {
  on_tick = function(bot)
    if math.random(3) > 1 then return end
    if math.random(10) > 1 then
      local deed = deeds[math.random(#deeds)]
      serial = (serial or math.random(1 << 30) << 20) + 1
      bot:send(deed, { gold = math.random(9), serial = serial })
    elseif bot.room.world == "vault" then
      bot:send("travel", { world = "market", room = "" })
    else
      bot:send("travel", { world = "vault", room = "vault" .. math.random(3) })
    end
  end,
}
