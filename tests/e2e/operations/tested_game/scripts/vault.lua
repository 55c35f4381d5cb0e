return {
  may_join = function(room, request) return request.data ~= "thief", "No thieves" end,
  on_join = function(room, player, data) player.data.given = data end,
  on_leave = function(room, player)
    player.save.left = (player.save.left or 0) + 1
    player.save.moved = player.transferring
  end,
  on_transfer_refused = function(room, player, refusal) room.data.refusal = refusal end,
}
