-- A module: game.lua gets this table from require("rules.score").

local score = { to_win = 5 }

function score.has_won(player)
  return player.properties.coins >= score.to_win
end

function score.reset(player)
  player.properties.coins = 0
end

return score
