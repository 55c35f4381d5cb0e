local function put_at_door(town, player, column) player:jump_to(town:tile(column or 19, 27)) end

local function call_party(t, player)
  t:press(player, "use")
  t:advance(3.2)
end

--- Takes a player through the town's door. Gives the dungeon, and the player who is in it.
local function descend(t, town, player)
  put_at_door(town, player)
  call_party(t, player)
  local asked = t:transfers(town)
  local dungeon = t:room("dungeon", { name = asked[#asked].room })
  return dungeon, t:ok(t:accept_transfer(player, dungeon))
end

local function walk_out(t, player)
  player:jump_to(360, 380)
  t:hold(player, { y = 1 })
  t:advance(1)
end

---@type Tests
return {
  ["the bank keeps coins, and a purse is not kept"] = function(t)
    local town = t:room("town")
    local ada = t:join(town, { user_id = "ada", save = { banked = 10 } })
    ada.properties.coins = 2
    ada:jump_to(town:tile(19, 5))
    ada.properties.coins = 7
    t:leave(ada)
    t:equal(t:view(t:join(town, { user_id = "ada" })).private, { banked = 12 })
  end,

  ["nobody goes in until somebody at the door asks to"] = function(t)
    local town = t:room("town")
    local ada, bob = t:join(town), t:join(town)
    put_at_door(town, ada)
    call_party(t, bob)
    t:equal(t:transfers(town), {})
    t:equal(t:view(ada).private.buttons, { use = "enter" })
    ada:jump_to(town:tile(19, 24))
    t:equal(t:view(ada).private, {})
  end,

  ["those who stand at the door go together, and the next party goes elsewhere"] = function(t)
    local town = t:room("town")
    local ada, bob, cy = t:join(town), t:join(town), t:join(town)
    put_at_door(town, ada)
    t:press(ada, "use")
    t:advance(1)
    put_at_door(town, bob, 20)
    call_party(t, bob)
    t:equal({ ada.transferring, bob.transferring, cy.transferring }, { true, true, false })
    put_at_door(town, cy, 21)
    call_party(t, cy)
    local asked = t:transfers(town)
    t:equal(#asked, 3)
    t:equal(asked[1].room, asked[2].room)
    t:not_equal(asked[3].room, asked[1].room)
  end,

  ["a party's dungeon admits nobody else"] = function(t)
    local town = t:room("town")
    local dungeon = descend(t, town, t:join(town))
    for _, stranger in ipairs({ {}, { spectator = true }, { options = { party = dungeon.name } },
      { data = { party = "party-1" } } }) do
      t:equal(select(3, t:join(dungeon, stranger)), "refused")
    end
    t:ok(t:join(t:room("dungeon")))
  end,

  ["each coin counts once, there and back"] = function(t)
    local town = t:room("town")
    local ada = t:join(town, { user_id = "ada", save = { banked = 100 } })
    ada.properties.coins = 20
    put_at_door(town, ada)
    call_party(t, ada)
    ada.properties.coins = 3 -- Found while the dungeon was being asked.
    local dungeon = t:room("dungeon", { name = t:transfers(town)[1].room })
    ada = t:accept_transfer(ada, dungeon)
    t:equal(ada.save.banked, 123)
    ada:jump_to(dungeon:entities("gem")[1])
    walk_out(t, ada)
    t:equal(t:transfers(dungeon)[1].room, nil)
    ada = t:accept_transfer(ada, town)
    t:equal({ ada.save.banked, ada.private.banked, ada.properties.coins }, { 128, 128, 0 })
  end,

  ["a transfer's word counts only where the save is empty, as with no store"] = function(t)
    for _, world in ipairs({ "town", "dungeon" }) do
      local room = t:room(world)
      t:equal(t:join(room, { data = { banked = 5 } }).save.banked, 5)
      t:equal(t:join(room, { data = { banked = 5 }, save = { banked = 8 } }).save.banked, 8)
      t:equal(t:join(room, { data = 5 }).save, {})
    end
  end,

  ["a refusal costs nothing"] = function(t)
    local town = t:room("town")
    local ada = t:join(town)
    ada.properties.coins = 4
    put_at_door(town, ada)
    call_party(t, ada)
    t:refuse_transfer(ada, "server_full", "no room")
    t:equal(t:messages(ada, "door")[1].value.text, "The door will not open: no room")
    t:equal({ ada.save.banked, ada.properties.coins }, { 4, 0 })
    t:equal(select(2, descend(t, town, ada)).save.banked, 4)
  end,

  ["the way back is to a named town, or failing that to any"] = function(t)
    local town = t:room("town", { name = "ours" })
    local dungeon, ada = descend(t, town, t:join(town))
    walk_out(t, ada)
    town.locked = true
    t:equal(select(3, t:accept_transfer(ada, town)), "room_locked")
    local asked = t:transfers(dungeon)
    t:equal({ asked[1].room, asked[2].world, asked[2].room }, { "ours", "town" })
  end,

  ["a crate on the plate opens the crypt"] = function(t)
    local dungeon = t:room("dungeon")
    local ada = t:join(dungeon)
    dungeon:entities("crate")[1]:jump_to(dungeon:entities("plate")[1])
    ada:jump_to(dungeon:tile(18, 5))
    t:hold(ada, { y = -1 })
    t:advance(1)
    t:equal(ada.save.banked, 5)
  end,
}
