-- Gold moves between saves, players' purses, rooms and transfers, and is made or spent only with
-- an event. A test may rewrite the next line.
local edition, has_doorman = 0, true

local function add(holder, gold) holder.gold = (holder.gold or 0) + gold end
local function move(from, to, gold)
  gold = math.min(gold or math.maxinteger, from.gold or 0)
  add(from, -gold)
  add(to, gold)
end
local function is_safe(room) return room.world == "vault" and not room.data.demolished end

local deeds = {
  earn = function(room, player, deed)
    add(player.save, deed.gold)
    room:emit("earned", { serial = deed.serial, gold = deed.gold })
  end,
  spend = function(room, player, deed)
    if (player.save.gold or 0) < deed.gold then return end
    add(player.save, -deed.gold)
    room:emit("spent", { serial = deed.serial, gold = -deed.gold })
  end,
  give = function(room, player, deed)
    local others = room:players()
    local place = 1
    while others[place] ~= player do place = place + 1 end
    move(player.save, others[place % #others + 1].save, deed.gold + edition)
  end,
  draw = function(room, player, deed) move(player.save, player.data, deed.gold) end,
  deposit = function(room, player)
    if is_safe(room) then move(player.data, room.data) end
  end,
  withdraw = function(room, player, deed) move(room.data, player.save, deed.gold) end,
  travel = function(room, player, deed)
    local gold = player.data.gold
    local name = deed.room ~= "" and deed.room or nil
    if player:transfer({ world = deed.world, room = name, data = { gold = gold } }) then
      player.data.gold, player.data.sent = 0, gold
    end
  end,
  bar = function(room) room.data.barred = is_safe(room) and not room.data.barred end,
  demolish = function(room, player)
    move(room.data, player.save)
    room.data.demolished = true
    room:close("demolished")
  end,
}

return {
  may_join = has_doorman and function(room) return not room.data.barred, "barred" end or nil,
  on_start = function(room) room:every(2, "dividend") end,
  on_join = function(room, player, data) player.data.gold = data and data.gold or 0 end,
  on_leave = function(room, player) move(player.data, player.save) end,
  on_message = function(room, player, name, deed) deeds[name](room, player, deed) end,
  on_transfer_refused = function(room, player, refusal)
    add(player.data, refusal.data.gold)
    player.data.sent = nil
    player:send(refusal.code)
  end,
  on_command = function(room, name, serial)
    if name == "count" then return room.data.gold or 0 end
    if not is_safe(room) then return false end
    add(room.data, 1)
    room:emit("granted", { serial = serial, gold = 1 })
    return true
  end,
  timers = { dividend = function(room)
    room.data.dividends = (room.data.dividends or 0) + 1
    local first = room:players()[1]
    if first and edition % 2 == 1 then move(room.data, first.save, 1 + edition) end
  end },
}
