---@meta sidestep_bots
-- The API of bot scripts, for the Lua language server. docs/bot-scripts.md explains it.
-- luacheck: no unused

---An entity's centre, the middle of a table that has a size, or else a point.
---@alias BotPlace SeenEntity|{x: number, y: number, width?: number, height?: number, level?: string, elevation?: number}
---@alias BotButton integer|"jump"|"attack"|"block"|"dodge"|"use"|"wield"|"sit"|"charge"|"shoot"|"glide"
---@alias BotJoin {name?: string, world?: string, room?: string, options?: any, match?: table, create?: boolean, private?: boolean}
---@alias SeenHit {attacker?: SeenEntity, target?: SeenEntity, outcome: "landed"|"blocked"|"dodged", damage: integer, killed: boolean}
---@alias SeenTile {kind: string, column: integer, row: integer, x: integer, y: integer, width: integer, height: integer, solid: boolean, floor: integer, properties: table}

---What a bot script returns.
---@class BotScript
---@field join? fun(bot: Bot): BotJoin? Before it asks for a seat.
---@field on_start? fun(bot: Bot) Once, when it first sees itself.
---@field on_moved? fun(bot: Bot) A transfer has taken it to another room, where it now sees itself.
---@field on_tick? fun(bot: Bot) Last before each input is sent.
---@field on_message? fun(bot: Bot, name: string, value: any)
---@field on_chat? fun(bot: Bot, name: string, text: string, speaker: SeenEntity?)
---@field on_change? fun(bot: Bot, owner: "room"|"team"|"private"|SeenEntity, path: string, value: any)
---@field on_hit? fun(bot: Bot, hit: SeenHit)
---@field on_arrived? fun(bot: Bot) A walk has ended where it was going.
---@field on_refusal? fun(bot: Bot, code: string, message: string) The server did not act on a message.
---@field on_end? fun(bot: Bot, code: string, message: string) Once, even if its join failed.

---Out of view, all but `id` and `in_view` is an error.
---@class SeenEntity
---@field id integer
---@field in_view boolean
---@field kind string
---@field is_player boolean
---@field name string?
---@field x integer
---@field y integer
---@field centre_x integer
---@field centre_y integer
---@field elevation integer
---@field level string
---@field width integer
---@field height integer
---@field solid boolean
---@field facing string
---@field container SeenEntity?
---@field health integer?
---@field max_health integer?
---@field dead boolean
---@field move_state string?
---@field action_state string?
---@field stage "build_up"|"action"|"recovery"|nil
---@field properties table Read-only.

---@class Bot: SeenEntity
---@field number integer From 1 to `--count`.
---@field data table Its own memory.
---@field joined boolean
---@field finished boolean
---@field room SeenRoom
---@field team string?
---@field team_properties table Read-only.
---@field public private table Read-only.
---@field walking boolean
---@field blocked boolean Its walk can get no nearer at present.
local Bot = {}

---Holds the stick, and ends any walk.
---@param x number From -1 to 1.
---@param y number From -1 to 1.
function Bot:steer(x, y) end

---Walks by a path, until within `min` tiles.
---@param place BotPlace
---@param min? number
---@overload fun(self: Bot, x: number, y: number, min?: number)
function Bot:walk_to(place, min) end

---Ends any walk, and centres the stick.
function Bot:stop_walking() end

---Aims at a place, or in degrees clockwise from east. With nothing, it stops aiming.
---@param place? BotPlace|number
---@overload fun(self: Bot, x: number, y: number)
function Bot:aim(place) end

---Puts a button down for one tick.
---@param button BotButton
function Bot:press(button) end

---@param button BotButton
function Bot:hold(button) end

---@param button BotButton
function Bot:release(button) end

---@param name string
---@param value? any
function Bot:send(name, value) end

---@param text string
function Bot:say(text) end

---Adds to a count of the report.
---@param name string
---@param amount? integer 1 by default.
function Bot:count(name, amount) end

---Plays on, but lets the run end.
function Bot:finish() end

---Finishes, and gives up its seat.
function Bot:leave() end

---@param place BotPlace
---@return number pixels Infinite to another level.
---@overload fun(self: Bot, x: number, y: number): number
function Bot:distance(place) end

---The nearest other entity on its level that `accept` returns a true value for.
---@param kind? string
---@param accept? fun(entity: SeenEntity): any
---@return SeenEntity? entity
---@return number pixels
function Bot:nearest(kind, accept) end

---Whether no wall lies between.
---@param place BotPlace
---@param mask? string[]
---@return boolean
---@overload fun(self: Bot, x: number, y: number, mask?: string[]): boolean
function Bot:in_sight(place, mask) end

---The first solid thing on the way to a place.
---@param place BotPlace
---@param mask? string[]
---@return SeenEntity|"wall"|nil thing
---@return integer x
---@return integer y
---@overload fun(self: Bot, x: number, y: number, mask?: string[]): SeenEntity|"wall"|nil, integer, integer
function Bot:cast_ray(place, mask) end

---@class SeenRoom
---@field name string
---@field world string
---@field kind "top-down"|"side-view"|"isometric"|"sectors"
---@field tick integer
---@field tick_rate integer
---@field time number
---@field properties table Read-only.
local SeenRoom = {}

---Those in view, oldest first.
---@param kind? string
---@return SeenEntity[]
function SeenRoom:entities(kind) end

---Those in view, oldest first. The bot is one of them.
---@return SeenEntity[]
function SeenRoom:players() end

---@param id? integer
---@return SeenEntity?
function SeenRoom:entity(id) end

---@param column integer
---@param row integer
---@return SeenTile?
function SeenRoom:tile(column, row) end

---@param place BotPlace
---@return SeenTile?
---@overload fun(self: SeenRoom, x: number, y: number): SeenTile?
function SeenRoom:tile_at(place) end

---@param kind string
---@return SeenTile[]
function SeenRoom:tiles(kind) end

---A random place where the bot would meet no wall: anywhere, or within `pixels` of `near`.
---@param near? BotPlace
---@param pixels? number
---@return {x: integer, y: integer}?
function SeenRoom:free_place(near, pixels) end
