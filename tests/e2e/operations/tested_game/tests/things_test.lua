local meet = require("tests.helpers").meet
local shop = require("rules.shop")
local runs = 0

local function starts_afresh(t)
  runs = runs + 1
  t:equal(runs, 1)
end

return {
  ["each test has its own locals"] = starts_afresh,
  ["each test has its own locals, again"] = starts_afresh,

  ["one thing is one value, across ticks"] = function(t)
    local room, ada, bob = meet(t)
    local red, names = room:team("red"), { [bob] = "b", [ada] = "a" }
    room:team("blue").properties.n = 2
    t:tick()
    room:team("blue").properties.n = 3
    bob.team, red.properties.n = "red", 1
    t:ok(room:players()[1] == ada and room:team("red") == red and ada.loc == ada.loc)
    t:equal({ red.players, red.properties, red.name }, { { bob }, { n = 1 }, "red" })
    t:equal({ next(names) }, { ada, "a" })
    t:equal(tostring(ada), "player " .. ada.id)
  end,

  ["methods take and give things, and set off handlers"] = function(t)
    local room, ada = meet(t)
    local coin = room:spawn("coin", room:tile(8, 7), { data = { owner = ada } })
    t:equal(ada:jump_to(coin), "done")
    t:equal(coin.data, { owner = ada, crossed = true })
    t:equal({ ada:slide(0, 5) }, { "done", 5 })
    coin:despawn()
    t:equal(coin.alive, false)
    t:fails(function() return coin.x end, "has been despawned")
  end,

  ["a held table stays good across ticks"] = function(t)
    local _, ada = meet(t)
    local bag = ada.private.bag
    t:send(ada, "buy", "sword")
    t:tick()
    local sword = bag[1]
    t:tick()
    sword.paid = 9
    t:ok(#bag == 1 and bag == ada.private.bag and sword == bag[1])
    t:equal(t:view(ada).private, { bag = { { item = "sword", paid = 9 } } })
  end,

  ["the table library and pairs work"] = function(t)
    local room = t:room()
    room.data.list = { { n = 3 }, { n = 1 } }
    local list, seen = room.data.list, {}
    table.insert(list, 1, { n = 2 })
    table.sort(list, function(a, b) return a.n < b.n end)
    list[2], list[3] = list[3], list[2]
    t:equal(table.remove(list, 1), { n = 1 })
    for place, item in pairs(list) do
      t:tick()
      seen[place] = item.n
    end
    t:equal(seen, { 3, 2 })
  end,

  ["a table that has gone says so"] = function(t)
    local room, ada = meet(t)
    ada.private.bag = { { n = 1 }, { n = 2 } }
    local bag = ada.private.bag
    local first = table.remove(bag, 1)
    t:tick()
    t:fails(function() return first.n end, ".private.bag[1] is no longer there")
    t:equal(bag[1].n, 2)
    t:leave(ada)
    t:fails(function() return #bag end, "has been despawned")
    t:equal(#room:players(), 1)
  end,

  ["a held table can be sent, and a room cannot"] = function(t)
    local room, ada = meet(t)
    ada.private.bag[1] = ada
    room:emit("e", { ada.private.bag })
    t:send(ada, "echo", ada.private)
    t:tick()
    t:equal(t:events(room, "e"), { { name = "e", value = { { ada.id } } } })
    t:equal(t:messages(ada, "echo")[1].value, { bag = { ada.id } })
    t:fails(function() t:send(ada, "m", { room }) end, "the value[1] is a room")
  end,

  ["the game's modules work on a test's things"] = function(t)
    local _, ada = meet(t)
    shop.sell(ada, "sword")
    t:equal(ada.private.bag, { { item = "sword", paid = 3 } })
  end,

  ["the API's errors name the test's line"] = function(t)
    local room, ada = meet(t)
    t:ok(t:fails(function() return ada.helth end):find("^tests/things_test.lua:%d+: .*'health'"))
    t:fails(function() room:spawn("coin", 1, 1, { facing = "up" }) end, "#4 to 'spawn' (option")
    t:fails(function() ada.slide(1, 1) end, "call it with ':'")
    t:fails(function() ada.x = 1 end, "'x' is read-only")
    t:fails(function() ada.loc.properties.x = 1 end, "read-only")
    t:fails(function() room.data.f = print end, "cannot give a room a function")
    local ring = {}
    ring[1] = ring
    t:fails(function() room.data.ring = ring end, "holds itself")
  end,

  ["two rooms are apart, and one may have no script"] = function(t)
    local yard, ada = meet(t, "yard")
    local bare, other = meet(t, "bare")
    t:ok(ada ~= other and ada.id == other.id)
    bare.data.list = ada.private.bag
    t:advance(2)
    t:equal({ yard.tick, bare.tick, bare.data, bare.name }, { 60, 40, { list = {} }, "bare-1" })
    t:fails(function() ada:jump_to(other) end, "belongs to another room")
    t:fails(function() t:sees(ada, other) end, "belongs to another room")
  end,

  ["a test may set the script's timers"] = function(t)
    local room = t:room()
    room:after(1, "ring")
    t:advance(0.9)
    t:equal(room.data.rang, nil)
    t:advance(0.1)
    t:equal(room.data.rang, 30)
  end,
}
