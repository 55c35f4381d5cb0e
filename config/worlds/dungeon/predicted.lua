-- Clients run this too, so a crate that is pushed at the door stops there at once.

---@type PredictedScript
return {
  areas = {
    -- A crate could block the way out.
    town = { may_enter = function(room, door, mover) return mover.is_player end },
  },
}
