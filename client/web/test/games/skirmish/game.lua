-- Uses each of the play page's conventions. Its tests work it with the messages in `orders`.

local COLORS = { red = "#ff6b6b", blue = "#62b8ff" }
local RANGE = 320

local function offer(player, ready)
  player.private.actions = {
    { label = ready and "Not ready" or "Ready", send = "ready", value = not ready },
    { label = "Take the flag", send = "take" },
  }
end

local orders = {
  ready = function(room, player, ready)
    offer(player, ready)
    player.private.banner = ready and "Waiting for the others" or nil
    for _, row in ipairs(room.properties.players) do
      if row.name == player.name then row.ready = ready end
    end
  end,
  take = function(room, player) room.data.flags.blue.properties.held_by = player end,
  go = function(_, player, place) player:jump_to(place) end,
}

local function fire(room, player)
  player.private.ammo = player.private.ammo - 1
  player.private.last_aim = math.floor(player.input.aim + 0.5)
  local angle = math.rad(player.input.aim)
  local from = { x = player.x + player.width / 2, y = player.y + player.height / 2 }
  local to = { x = from.x + math.cos(angle) * RANGE, y = from.y + math.sin(angle) * RANGE }
  room:broadcast("tracer", { from = from, to = to, color = "#ff00ff", entity = player })
end

return {
  on_start = function(room)
    room.properties = {
      banner = "Press Ready to begin",
      buttons = { attack = "fire", charge = "reload" },
      round_ends = room.time + 600,
      score = { red = 2, blue = 1 },
      players = table.list(),
    }
    room.data.flags = {}
    for team, x in pairs({ red = 100, blue = 1170 }) do
      local flag = room:spawn("flag", { x = x, y = 260 }, { properties = { color = COLORS[team] } })
      flag.always_visible_to = "all"
      room.data.flags[team] = flag
      room:team(team).properties.team_chat = "/t "
    end
  end,
  on_join = function(room, player)
    player.team = #room:players() % 2 == 1 and "red" or "blue"
    player.always_visible_to = "team"
    player.properties.color = COLORS[player.team]
    player.private.ammo = 12
    offer(player, false)
    local row = { name = player.name, color = COLORS[player.team], kills = 0, ready = false }
    table.insert(room.properties.players, row)
  end,
  on_spectate = function(_, spectator) spectator.sees_all = true end,
  on_press = function(room, player, _, name)
    if name == "attack" then fire(room, player) end
    if name == "charge" then player.private.ammo = 12 end
  end,
  on_message = function(room, player, name, value) orders[name](room, player, value) end,
  on_chat = function(room, speaker, text)
    if text:sub(1, 3) == "/t " then
      return "(team) " .. text:sub(4), room:team(speaker.team).players
    end
  end,
}
