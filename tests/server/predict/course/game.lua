-- The server changes the course only while the player is too far off to meet the change before
-- they have heard of it.

---@type Script
return {
  on_player_tick = function(room, player)
    if player.x > 90 or player.y < 200 then return end
    if #room:entities("boots") == 0 then room:spawn("boots", room:landmark("boots")) end
    if room.tick % 50 == 0 then player.private.key = not player.private.key or nil end
  end,
}
