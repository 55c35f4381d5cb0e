local prices = require("rules.prices")

return {
  sell = function(player, item)
    table.insert(player.private.bag, { item = item, paid = prices[item] + 0 })
  end,
}
