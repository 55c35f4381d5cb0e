-- Rules that change how things move go here. Every client runs this file too, so players feel them
-- at once. It is public, and so is all that it requires.

---@type PredictedScript
local rules = { tiles = {} }

-- Moving the mover from a notice cancels the move that brought it here.
rules.tiles.spring = {
  on_entered = function(room, tile, mover) mover:slide(128, 0) end,
}

return rules
