-- `sidestep test game.toml` runs these. sidestep_tests.lua describes all that `t` can do.

local score = require("rules.score")

---@type Tests
return {
  ["a coin is taken once"] = function(t)
    local room = t:room("game")
    local ada = t:join(room, { name = "Ada" })
    t:hold(ada, { x = 1 })
    t:advance(2)
    t:equal(ada.properties.coins, 1)
  end,

  ["a player with a slow connection is never corrected"] = function(t)
    local ada = t:join(t:room("game"), { delay = 0.15 })
    for _ = 1, 200 do
      t:hold(ada, { x = math.random(-1, 1), y = math.random(-1, 1) })
      t:advance(0.5)
    end
    t:equal(t:corrections(ada), {})
  end,

  ["everyone hears who has won"] = function(t)
    local room = t:room("game")
    local ada = t:join(room, { name = "Ada" })
    local bob = t:join(room, { name = "Bob" })
    t:tick()
    ada.properties.coins = score.to_win - 1
    ada:jump_to(room:entities("coin")[1])
    t:equal(t:messages(bob, "winner"), { { name = "winner", value = "Ada wins!" } })
    t:equal(ada.properties.coins, 0)
  end,

  ["a player comes back to their total"] = function(t)
    local room = t:room("game")
    local ada = t:join(room, { user_id = "ada", save = { total = 10 } })
    t:tick()
    ada:jump_to(room:entities("coin")[1])
    t:leave(ada)
    ada = t:join(t:room("game"), { user_id = "ada" })
    t:equal(ada.save, { total = 11 })
    t:equal(t:view(ada).private, { total = 11 })
  end,
}
