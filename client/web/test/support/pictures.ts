/** Going east from the spawn at 36, 36 meets the redirect, and then the wall at 200, 100. */
export const YARD = `
  ########
  #@..v..#
  #......#
  #......#
  #......#
  ########`;

/** A door, walls to slide along, and a redirect. */
export const COURSE = `
  #########
  #.#.....#
  #@....v.#
  #.#.....#
  #.#.....#
  #########`;

export const GREETER = `
return {
  on_join = function(room, player)
    player.properties.coins = 3
    player:send("welcome", { text = "<b>Find the key</b>" })
  end,
  on_message = function(room, player, name, value)
    player:send(name, value)
  end,
}`;
