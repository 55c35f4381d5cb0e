-- The keep's lever. Clients run this too, so the vault starts to sink at once.

local LEVER, VAULT = 20, 21 -- A line's tag and a sector's tag.
local VAULT_SPEED, VAULT_SECONDS = 64, 10

local function lower_vault(room, lever, user)
  local vault = room:sectors({ tag = VAULT })[1]
  if vault.moving or vault.floor == lever.front.floor then return end
  -- Timers are the server's: this one is in keep.lua.
  room:after(VAULT_SECONDS, "raise_vault", { vault = vault, height = vault.floor })
  vault:move_floor(lever.front.floor, VAULT_SPEED)
end

---@type PredictedScript
return { lines = { by_tag = { [LEVER] = { on_used = lower_vault } } } }
