-- The two flags. Each is "home", "taken" or "dropped", as `room.properties.flags` tells everyone.

local numbers = require("numbers")
local teams = require("teams")

local flags = {}

local function state_of(room, team) return room.properties.flags[team] end

local function announce(room, text, ...) room:broadcast("flag", { text = text:format(...) }) end

--- Takes the flag from whoever has it, and leaves it in that state.
local function release(room, flag, state)
  local carrier = flag.data.carrier
  if carrier then carrier.data.flag, carrier.speed = nil, numbers.player.speed end
  flag.data.carrier, flag.properties.held_by = nil, nil
  room.properties.flags[flag.team] = state
end

local function send_home(room, flag)
  release(room, flag, "home")
  flag:jump_to(room:landmark(flag.team .. " flag"))
end

local function take(room, flag, player)
  player.data.flag, player.speed = flag, numbers.player.carrier_speed
  flag.data.carrier, flag.properties.held_by = player, player
  room.properties.flags[flag.team] = "taken"
  announce(room, "%s has the %s flag!", player.name, flag.team)
end

--- A player is on a flag that nobody carries. Returns true if that is a capture.
local function touch(room, flag, player)
  if player.team ~= flag.team then
    take(room, flag, player)
  elseif state_of(room, flag.team) == "dropped" then
    send_home(room, flag)
    announce(room, "%s returns the %s flag.", player.name, flag.team)
  elseif player.data.flag then
    send_home(room, player.data.flag)
    announce(room, "%s captures the %s flag!", player.name, teams.OTHER[flag.team])
    return true
  end
end

--- Returns the player who has made a capture at this flag, or nil.
local function update(room, flag)
  if flag.data.carrier then
    flag:move_to(flag.data.carrier)
    return
  end
  if state_of(room, flag.team) == "dropped" and room.time >= flag.data.returns_at then
    send_home(room, flag)
    announce(room, "The %s flag is home again.", flag.team)
  end
  for _, player in ipairs(flag:obounds(0, "player")) do
    local was = state_of(room, flag.team)
    if player.connected and not player.dead and touch(room, flag, player) then return player end
    if state_of(room, flag.team) ~= was then return end -- It is no longer here to be touched.
  end
end

function flags.set_up(room)
  room.properties.flags = {}
  for _, flag in ipairs(room:entities("flag")) do
    flag.team = flag.data.team -- From its object on the map.
    flag.properties.color = numbers.colors[flag.team]
    flag.always_visible_to = "all"
  end
  flags.reset(room)
end

function flags.reset(room)
  for _, flag in ipairs(room:entities("flag")) do send_home(room, flag) end
end

--- Leaves any flag that the player carries where they stand.
function flags.drop(room, player)
  local flag = player.data.flag
  if not flag then return end
  release(room, flag, "dropped")
  flag.data.returns_at = room.time + numbers.flag.return_seconds
  announce(room, "%s drops the %s flag.", player.name, flag.team)
end

--- Returns the player who has made a capture in this tick, or nil.
function flags.update(room)
  for _, flag in ipairs(room:entities("flag")) do
    local scorer = update(room, flag)
    if scorer then return scorer end
  end
end

return flags
