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

/** For a side view: a floor, a step to jump onto, and a shelf to bump or land on. */
export const LEDGES = `
  ##############
  #............#
  #............#
  #............#
  #.....##.....#
  #............#
  #.@.......#..#
  ##############`;

/** For an isometric world: a terrace to jump onto, and a tower that stands in front of the spawn. */
export const TERRACE = `
  ..........
  ......11..
  ..@33.11..
  ..333.....
  ..333.....
  ..........`;

/** Two who join stand within a blow of each other, and neither can be knocked out of reach. */
export const RING = `
  ####
  #@@#
  ####`;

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
