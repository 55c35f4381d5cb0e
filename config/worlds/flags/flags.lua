-- The two flags. Each is at home, unless its properties say that it is `held_by` or `dropped`.

local numbers = require("numbers")
local teams = require("teams")

local flags = {}

local function announce(room, text, ...) room:broadcast("flag", { text = text:format(...) }) end

local function release(flag)
  local carrier = flag.data.carrier
  if carrier then carrier.data.flag = nil end
  flag.data.carrier, flag.properties.held_by, flag.properties.dropped = nil, nil, nil
end

local function send_home(room, flag)
  release(flag)
  flag:jump_to(room:landmark(flag.team .. " flag"))
end

local function take(flag, player)
  player.data.flag = flag
  flag.data.carrier, flag.properties.held_by, flag.properties.dropped = player, player, nil
end

--- The first player on the flag who has something to do there, or nil.
local function visitor_of(flag)
  for _, player in ipairs(flag:obounds(0, "player")) do
    local has_errand = player.team ~= flag.team or flag.properties.dropped or player.data.flag
    if has_errand and player.connected and not player.dead then return player end
  end
end

--- Returns true if the visit is a capture.
local function visit(room, flag, player)
  if player.team ~= flag.team then
    take(flag, player)
    announce(room, "%s has the %s flag!", player.name, flag.team)
  elseif flag.properties.dropped then
    send_home(room, flag)
    announce(room, "%s returns the %s flag.", player.name, flag.team)
  else
    send_home(room, player.data.flag)
    announce(room, "%s captures the %s flag!", player.name, teams.OTHER[flag.team])
    return true
  end
end

function flags.set_up(room)
  for _, flag in ipairs(room:entities("flag")) do
    flag.team = flag.data.team -- From its object on the map.
    flag.properties.color = numbers.colors[flag.team]
    flag.always_visible_to = "all"
  end
end

function flags.reset(room)
  for _, flag in ipairs(room:entities("flag")) do send_home(room, flag) end
end

--- Leaves any flag that the player carries where they stand.
function flags.drop(room, player)
  local flag = player.data.flag
  if not flag then return end
  release(flag)
  flag.properties.dropped = true
  flag.data.returns_at = room.time + numbers.flag.return_seconds
  announce(room, "%s drops the %s flag.", player.name, flag.team)
end

--- Returns the player who has made a capture in this tick, or nil.
function flags.update(room)
  for _, flag in ipairs(room:entities("flag")) do
    if flag.data.carrier then
      flag:move_to(flag.data.carrier)
    elseif flag.properties.dropped and room.time >= flag.data.returns_at then
      send_home(room, flag)
      announce(room, "The %s flag is home again.", flag.team)
    else
      local visitor = visitor_of(flag)
      if visitor and visit(room, flag, visitor) then return visitor end
    end
  end
end

return flags
