-- The lava and the springs of the towers. Clients run this too, so both are felt at once.

local lava = require("towers_lava")

local function burn(room, player)
  if room.tick % math.ceil(lava.BURN_SECONDS * room.tick_rate) == 0 then lava.burn(player) end
end

local function launch(room, spring, mover)
  if mover.is_character then mover.velocity = { up = spring.properties.launch } end
end

---@type PredictedScript
return {
  on_player_tick = burn,
  entities = { spring = { on_crossed = launch } },
}
