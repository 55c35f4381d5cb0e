-- The dungeon behind the town's door. Each party has a room of its own, which the town names.
-- What a player finds goes straight into their save, so that no way of leaving can lose it.

local WORTH = { coin = 1, gem = 5 }

local function bank(room, prize, player)
  player.save.banked = (player.save.banked or 0) + WORTH[prize.kind]
  player.private.banked = player.save.banked
end

-- With no `home`, matchmaking picks a town.
local function go_to_town(player, home)
  player:transfer({ world = "town", room = home, data = { banked = player.save.banked } })
end

---@type Script
return {
  -- No client can give `data`, so even one who learns a party's name cannot follow it in.
  may_join = function(room, request)
    local is_member = type(request.data) == "table" and request.data.party == room.name
    return is_member or not room.name:find("^party%-"), "That dungeon is another party's."
  end,

  on_join = function(room, player, data)
    if type(data) == "table" then
      -- With no store a save starts empty in each room, so the transfer says what it held.
      player.save.banked = player.save.banked or data.banked
      player.data.home = data.home
    end
    player.private.banked = player.save.banked
    player:send("welcome", { text = "All that you find here is banked. The town is south." })
  end,

  on_transfer_refused = function(room, player, refusal)
    if refusal.room then return go_to_town(player) end
    player:send("door", { text = "The door will not open: " .. refusal.message })
  end,

  areas = {
    town = {
      on_entered = function(room, door, player) go_to_town(player, player.data.home) end,
    },
  },

  entities = { coin = { on_picked_up = bank }, gem = { on_picked_up = bank } },
}
