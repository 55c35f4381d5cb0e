-- Who hears a line of chat.

local chat = { TEAM_PREFIX = "/t " }

function chat.address(room, speaker, text)
  -- A referee sees everybody, so players do not hear spectators.
  if not speaker.is_player then return text, room:spectators() end
  if text:sub(1, #chat.TEAM_PREFIX) ~= chat.TEAM_PREFIX then return text end
  return "(team) " .. text:sub(#chat.TEAM_PREFIX + 1), room:team(speaker.team).players
end

return chat
