-- A module: game.lua gets this table from require("rules.score").

local score = { to_win = 5 }

function score.has_won(player)
  return player.properties.coins >= score.to_win
end

function score.reset(player)
  player.properties.coins = 0
end

-- No client sees a save, so the player is shown a copy.
function score.show_total(player)
  player.private.total = player.save.total
end

-- All the coins that they have ever found. A new player's save is empty.
function score.add_to_total(player)
  player.save.total = (player.save.total or 0) + 1
  score.show_total(player)
end

return score
