-- Both of the towers' scripts use this: the predicted one for players, and the other for sparrers.

local lava = { BURN_SECONDS = 0.5 }

function lava.burn(character)
  -- Whoever glides over the lava covers its tiles too, so the elevation decides.
  local tile = character:bounds(0, "lava")[1]
  if tile and character.elevation <= tile.floor then
    character:hit { damage = 20, knockback = { up = 200 } }
  end
end

return lava
