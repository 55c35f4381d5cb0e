-- Scenes that the tests start from.

local numbers = require("numbers")

local scene = {}

--- Puts a player in the middle of a cell of the map.
function scene.put(room, player, column, row) player:jump_to(room:tile(column, row)) end

function scene.flag(room, team)
  for _, flag in ipairs(room:entities("flag")) do
    if flag.team == team then return flag end
  end
end

--- Gives the room, and then its players, who are red and blue by turns.
function scene.lobby(t, count, opening)
  local room, players = t:room("flags", opening), {}
  for at = 1, count do
    players[at] = t:join(room, { name = ({ "Ada", "Bob", "Cy", "Di" })[at] })
  end
  t:tick()
  return room, table.unpack(players)
end

function scene.start(t, room)
  for _, player in ipairs(room:players()) do t:send(player, "ready") end
  t:advance(numbers.round.countdown_seconds + 0.2)
  t:equal(room.data.phase, "round")
  t:clear()
end

--- The same as `scene.lobby`, once a round has begun.
function scene.round(t, count, opening)
  local room = scene.lobby(t, count, opening)
  scene.start(t, room)
  return room, table.unpack(room:players())
end

--- One shot, at so many degrees clockwise from east. It waits until the rifle can fire again.
function scene.fire(t, player, aim)
  t:hold(player, { aim = aim })
  t:press(player, "attack")
  t:advance(numbers.rifle.shot_seconds + 0.1)
end

function scene.touch(t, room, player, team)
  player:jump_to(scene.flag(room, team))
  t:tick()
end

function scene.capture(t, room, player)
  scene.touch(t, room, player, player.team == "red" and "blue" or "red")
  scene.touch(t, room, player, player.team)
end

return scene
