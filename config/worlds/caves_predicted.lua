-- The spikes and the springs of the caves. Clients run this too, so both are felt at once.

local SPIKE_GRACE_SECONDS = 0.25

local function prick(room, spikes, mover)
  if not mover.is_character then return end
  if mover.is_player then
    -- Whoever is being thrown clear may brush the next tile on the way.
    if room.time < (mover.predicted.safe_until or 0) then return end
    mover.predicted.safe_until = room.time + SPIKE_GRACE_SECONDS
  end
  mover:hit { damage = 25, knockback = { up = 600 } }
end

local function launch(room, spring, mover)
  if mover.is_character then mover.velocity = { up = spring.properties.launch } end
end

---@type PredictedScript
return {
  tiles = { spikes = { on_entered = prick } },
  entities = { spring = { on_crossed = launch } },
}
