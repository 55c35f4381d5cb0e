-- The first to collect five coins wins. With --watch, saving this file changes the running game.
-- sidestep.lua is never run: it describes the whole API, for you and for your editor.

local score = require("rules.score")

---@type Script
local game = { timers = {}, entities = {} }

function game.on_start(room)
  for _, place in ipairs(room:landmarks("mint")) do room:after(0, "mint", place) end
end

function game.on_join(room, player)
  score.reset(player)
  score.show_total(player)
  player:send("hint", "Collect " .. score.to_win .. " coins.")
end

-- State that must last goes in `data` or `properties`, and is then saved with the room.
function game.timers.mint(room, place)
  room:spawn("coin", place, { data = { place = place } })
end

game.entities.coin = {
  on_picked_up = function(room, coin, player)
    room:after(4, "mint", coin.data.place)
    score.add_to_total(player)
    if not score.has_won(player) then return end
    room:broadcast("winner", player.name .. " wins!")
    for _, each in ipairs(room:players()) do score.reset(each) end
  end,
}

return game
