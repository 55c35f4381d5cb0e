-- Capture the flag, for up to four against four. This file only says which module hears what.

local chat = require("chat")
local flags = require("flags")
local hiding = require("hiding")
local lives = require("lives")
local lobby = require("lobby")
local rifle = require("rifle")
local rounds = require("rounds")
local scoreboard = require("scoreboard")
local teams = require("teams")

---@type Script
return {
  on_start = function(room, options)
    room.properties.buttons = { attack = "fire", charge = "reload", dodge = "dash" }
    room.properties.team_chat = chat.TEAM_PREFIX
    flags.set_up(room)
    rounds.set_up(room, options)
  end,

  on_join = function(room, player, data, options)
    teams.assign(player, teams.choose(room, type(options) == "table" and options.side))
    scoreboard.clear(player)
    player:respawn()
    rounds.admit(room, player)
    scoreboard.show(room)
  end,

  -- Only a backend can give `data`, so no player can make themselves a referee.
  on_spectate = function(room, spectator, data)
    spectator.sees_all = type(data) == "table" and data.referee == true
  end,

  on_drop = function(room, player) flags.drop(room, player) end,

  on_leave = function(room, player)
    flags.drop(room, player)
    player.team = nil -- Their entity is still here, and must no longer count.
    scoreboard.show(room)
  end,

  on_message = function(room, player, name, value)
    if name == "ready" and room.data.phase == "lobby" then
      lobby.set_ready(player, value ~= false)
      scoreboard.show(room)
    end
  end,

  on_chat = chat.address,

  on_press = function(room, player, button, name)
    if name == "attack" and rounds.in_play(room) then rifle.fire(room, player) end
    if name == "charge" then rifle.reload(room, player) end
  end,

  on_tick = function(room)
    for _, player in ipairs(room:players()) do
      lives.update(room, player)
      rifle.update(room, player)
      if player:holds("attack") and rounds.in_play(room) then rifle.fire(room, player) end
    end
    local scorer = rounds.in_play(room) and flags.update(room)
    if scorer then rounds.score(room, scorer) end
    rounds.update(room)
    hiding.update(room)
  end,

  entities = { player = { on_died = lives.on_died, on_respawned = lives.on_respawned } },
}
