-- A rifle that hits at once. Only its owner knows how much is in the magazine.

local hiding = require("hiding")
local numbers = require("numbers").rifle
local teams = require("teams")

local rifle = {}

--- Returns what the shot meets, if anything, and where it ends.
local function trace(room, shooter, from)
  local angle = math.rad(shooter.input.aim)
  local far = {
    x = from.x + numbers.range * math.cos(angle),
    y = from.y + numbers.range * math.sin(angle),
  }
  local mask = { "default", teams.OTHER[shooter.team] }
  local thing, x, y = room:cast_ray(shooter, far, { as_seen_by = shooter, mask = mask })
  return thing, thing and { x = x, y = y } or far
end

function rifle.fill(player)
  player.private.ammo, player.private.reload_ends = numbers.magazine, nil
end

function rifle.reload(room, player)
  local own = player.private
  if player.dead or own.reload_ends or own.ammo == numbers.magazine then return end
  own.reload_ends = room.time + numbers.reload_seconds
end

function rifle.fire(room, shooter)
  local own = shooter.private
  if shooter.dead or own.reload_ends or shooter:cooldown("attack") > 0 then return end
  shooter:set_cooldown("attack", numbers.shot_seconds)
  own.ammo = own.ammo - 1
  if own.ammo == 0 then rifle.reload(room, shooter) end
  hiding.reveal(room, shooter)

  local from = { x = shooter.centre_x, y = shooter.centre_y }
  local thing, to = trace(room, shooter, from)
  -- A tracer shows where the shooter is, so it goes only to those who see them.
  local color = shooter.properties.color
  shooter:broadcast("tracer", { from = from, to = to, entity = shooter, color = color })
  if not thing or thing.kind ~= "player" then return end
  hiding.reveal(room, thing)
  thing:hit({ attacker = shooter, damage = numbers.damage, ranged = true })
end

function rifle.update(room, player)
  if room.time >= (player.private.reload_ends or math.huge) then rifle.fill(player) end
end

return rifle
