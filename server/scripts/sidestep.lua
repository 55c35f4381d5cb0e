---@meta sidestep
-- Sidestep's script API, for the Lua language server. docs/lua.md says how to use this file.
-- luacheck: no unused

---@alias Heading "north"|"south"|"east"|"west"
---@alias Direction Heading|"northeast"|"southeast"|"southwest"|"northwest"
---@alias Outcome "done"|"blocked"|"cancelled"|"refused"
---@alias Thing Tile|Entity|Area
---A Point is where an origin goes. On the others, the mover is centred.
---@alias Place Point|Landmark|Entity|Tile
---@alias Question<Self> fun(room: Room, self: Self, mover: Entity, heading: Heading?, usual: boolean): any
---@alias Notice<Self> fun(room: Room, self: Self, mover: Entity, heading: Heading?)
---@alias OwnNotice fun(room: Room, self: Entity, thing: Thing, heading: Heading?)

---What a script returns.
---@class Script
---@field on_start? fun(room: Room) Once, after the map's entities have spawned.
---@field on_reload? fun(room: Room) This script has replaced another in a running room.
---@field on_join? fun(room: Room, player: Entity, data: any) `data` is from a trusted join.
---@field on_leave? fun(room: Room, player: Entity) Just before their entity is despawned.
---@field on_message? fun(room: Room, player: Entity, name: string, value: any) Trust nothing in it.
---@field on_press? fun(room: Room, player: Entity, button: integer) Buttons count from 1.
---@field on_tick? fun(room: Room) Last in each tick.
---@field timers? table<string, fun(room: Room, data: any)> For `after` and `every`.
---@field tiles? table<string, TileHandlers> By kind.
---@field areas? table<string, AreaHandlers> By name.
---@field entities? table<string, EntityHandlers> By kind, for when one is met.
---@field movers? table<string, MoverHandlers> By kind, for when one meets something.

---@class TileHandlers
---@field may_enter? Question<Tile>
---@field may_exit? Question<Tile>
---@field on_entered? Notice<Tile>
---@field on_exited? Notice<Tile>
---@field on_bumped? Notice<Tile>

---@class AreaHandlers
---@field may_enter? Question<Area>
---@field may_exit? Question<Area>
---@field on_entered? Notice<Area>
---@field on_exited? Notice<Area>
---@field on_bumped? Notice<Area>

---@class EntityHandlers
---@field may_cross? Question<Entity>
---@field may_uncross? Question<Entity>
---@field on_crossed? Notice<Entity>
---@field on_uncrossed? Notice<Entity>
---@field on_bumped? Notice<Entity>
---@field may_enter? Question<Entity> As a container, as are the next three.
---@field may_exit? Question<Entity>
---@field on_entered? Notice<Entity>
---@field on_exited? Notice<Entity>
---@field on_picked_up? fun(room: Room, self: Entity, taker: Entity) A pickup is about to vanish.
---@field on_switched? fun(room: Room, self: Entity, on: boolean) A plate or a door has changed.

---@class MoverHandlers
---@field on_entered? OwnNotice
---@field on_exited? OwnNotice
---@field on_crossed? OwnNotice
---@field on_uncrossed? OwnNotice
---@field on_bumped? OwnNotice

---@class Point
---@field x integer
---@field y integer
---@field level? string

---@class Box
---@field x integer
---@field y integer
---@field width integer
---@field height integer

---An object that the map names. A point has no width or height.
---@class Landmark
---@field name string
---@field level string
---@field x integer
---@field y integer
---@field width integer
---@field height integer

---@class Input
---@field x number From -1 to 1.
---@field y number From -1 to 1; south is positive.
---@field buttons integer A bit for each that is down.
---@field pressed integer A bit for each that went down this tick.
---@field aim number Degrees clockwise from east.

---@class Move
---@field mover? Entity
---@field kind "slide"|"jump"
---@field from Point
---@field to Point Where it ends if nothing is in the way.
---@field from_container? Entity
---@field to_container? Entity
---@field old_facing Direction
---@field new_facing Direction
---@field depth integer 1 for an outermost move.
---@field cancelled boolean
---@field interrupted? Move The move from whose notice this one started.

---@class Room
---@field name string
---@field world string
---@field tick integer
---@field tick_rate integer
---@field time number Seconds since the room opened, by its ticks.
---@field data table Yours. It is saved with the world.
---@field move? Move A copy of the record of the innermost move under way.
local Room = {}

---Asks nobody, so the place may be taken. The place may also be given as x and y.
---@param kind string
---@param place Place
---@param options? {facing?: Direction, data?: table, properties?: table}
---@return Entity? entity Nil if the notices of its arrival despawned it.
---@overload fun(self: Room, kind: string, x: number, y: number, options?: table): Entity?
function Room:spawn(kind, place, options) end

---Calls `timers[timer]` once, with a copy of `data`.
---@param seconds number
---@param timer string
---@param data? any
---@return integer id
function Room:after(seconds, timer, data) end

---Calls `timers[timer]` again and again, with a copy of `data`.
---@param seconds number
---@param timer string
---@param data? any
---@return integer id
function Room:every(seconds, timer, data) end

---@param id integer? What `after` or `every` returned.
---@return boolean cancelled
function Room:cancel(id) end

---Sends a message to every player and spectator.
---@param name string
---@param value? any
function Room:broadcast(name, value) end

---Reports a result to the log and the webhook.
---@param name string
---@param value? any
function Room:emit(name, value) end

---@return Entity[] players Oldest first.
function Room:players() end

---@param kind? string
---@return Entity[] entities Oldest first.
function Room:entities(kind) end

---@param id any
---@return Entity?
function Room:entity(id) end

---@param column integer
---@param row integer
---@param level? string
---@return Tile? tile Nil beyond the map's edge.
function Room:tile(column, row, level) end

---The tile under a pixel.
---@param x number
---@param y number
---@param level? string
---@return Tile? tile Nil beyond the map's edge.
function Room:tile_at(x, y, level) end

---Looks at the whole level.
---@param kind string
---@param level? string
---@return Tile[]
function Room:tiles(kind, level) end

---@param name string
---@return Area
function Room:area(name) end

---@param name string
---@return Landmark landmark The first of that name.
function Room:landmark(name) end

---@param name? string
---@return Landmark[]
function Room:landmarks(name) end

---A place such as a player would be given on joining, that fits this kind.
---@param kind string
---@param level? string
---@return Point?
function Room:free_place(kind, level) end

---The things that overlap a box.
---@param x number
---@param y number
---@param width number
---@param height number
---@param kind? string
---@param level? string
---@return Thing[]
function Room:bounds(x, y, width, height, kind, level) end

---The first solid thing on a line. An entity that casts a ray does not stop it.
---@param from Place
---@param to Place
---@param options? {ignore?: Entity, mask?: string[], entities?: boolean}
---@return Thing? thing
---@return integer? x
---@return integer? y
---@overload fun(self: Room, x1: number, y1: number, x2: number, y2: number, options?: table): Thing?, integer?, integer?
function Room:cast_ray(from, to, options) end

---@class Tile
---@field type "tile"
---@field kind string Set it to replace the tile.
---@field column integer
---@field row integer
---@field level string
---@field x integer
---@field y integer
---@field width integer
---@field height integer
---@field solid boolean
---@field area? Area
---@field properties table From the map. Read-only.
---@field contents Entity[] With those that only overhang it.
local Tile = {}

---Puts back the tile that the map has here.
function Tile:reset() end

---@class Area
---@field type "area"
---@field kind string
---@field properties table From the map. Read-only.
---@field contents Entity[]

---@class Entity
---@field type "entity"
---@field id integer What clients know it by. It is never reused.
---@field alive boolean
---@field kind string
---@field x integer Of its origin, as is `y`.
---@field y integer
---@field level string
---@field facing Direction
---@field loc Tile Under the top-left pixel of its box.
---@field locs Tile[]
---@field step_x integer From the corner of `loc` to its origin, as is `step_y`.
---@field step_y integer
---@field areas Area[]
---@field container? Entity
---@field contents Entity[]
---@field walking boolean
---@field data table Yours. It is saved with the world, and stays on the server.
---@field properties Properties Yours. They are saved with the world, and clients see them.
---@field is_player boolean
---@field name? string A player's own choice.
---@field user_id? string From a trusted join.
---@field input? Input A player's, in this tick.
---@field width integer
---@field height integer
---@field bound_x integer From its origin to its box, as is `bound_y`.
---@field bound_y integer
---@field boxes Box[] If there are any, it is only these.
---@field solid boolean
---@field layers string[]
---@field mask string[] The layers that block it.
---@field speed number Pixels a second.
---@field step_size number
---@field edge_slide boolean
---@field bias "horizontal"|"vertical"|"last_axis"
---@field lips integer|table<Heading, integer[]>
---@field slope_limit integer
---@field tile_mover boolean
---@field no_way_round boolean
---@field anchored boolean Conveyors do not move it.
local Entity = {}

---@class Properties
---@field [string] any

---@return boolean despawned False if it was gone already.
function Entity:despawn() end

---Sends a message to this player.
---@param name string
---@param value? any
function Entity:send(name, value) end

---Travels pixel by pixel, and may stop partway.
---@param dx number
---@param dy number
---@param facing? Direction
---@return Outcome outcome
---@return integer moved
function Entity:slide(dx, dy, facing) end

---Goes all the way or nowhere, and meets nothing in between.
---@param dx number
---@param dy number
---@param facing? Direction
---@return Outcome outcome
---@return integer moved
function Entity:jump(dx, dy, facing) end

---Slides if it is near, and jumps if it is far.
---@param dx number
---@param dy number
---@param facing? Direction
---@return Outcome outcome
---@return integer moved
function Entity:move(dx, dy, facing) end

---@param place Place
---@param facing? Direction
---@return Outcome outcome
---@return integer moved
---@overload fun(self: Entity, x: number, y: number, facing?: Direction): Outcome, integer
function Entity:jump_to(place, facing) end

---@param place Place
---@param facing? Direction
---@return Outcome outcome
---@return integer moved
---@overload fun(self: Entity, x: number, y: number, facing?: Direction): Outcome, integer
function Entity:move_to(place, facing) end

---@param container Entity
---@return Outcome outcome
---@return integer moved
function Entity:move_into(container) end

---@param direction Direction
---@param speed? number
---@return Outcome outcome
---@return integer moved
function Entity:step(direction, speed) end

---Straight at the target, and never past it.
---@param target Place
---@param speed? number
---@return Outcome outcome
---@return integer moved
function Entity:step_towards(target, speed) end

---By a path that it fits, until within `min` tiles.
---@param target Place
---@param min? integer
---@param speed? number
---@return Outcome outcome
---@return integer moved
function Entity:step_to(target, min, speed) end

---While within `max` tiles, 5 by default.
---@param target Place
---@param max? integer
---@param speed? number
---@return Outcome outcome
---@return integer moved
function Entity:step_away(target, max, speed) end

---@param speed? number
---@return Outcome outcome
---@return integer moved
function Entity:step_rand(speed) end

---Steps every `lag` ticks, until it is stopped or starts another walk.
---@param direction Direction
---@param lag? integer
---@param speed? number
function Entity:walk(direction, lag, speed) end

---@param target Place
---@param lag? integer
---@param speed? number
function Entity:walk_towards(target, lag, speed) end

---@param target Place
---@param min? integer
---@param lag? integer
---@param speed? number
function Entity:walk_to(target, min, lag, speed) end

---@param target Place
---@param max? integer
---@param lag? integer
---@param speed? number
function Entity:walk_away(target, max, lag, speed) end

---@param lag? integer
---@param speed? number
function Entity:walk_rand(lag, speed) end

function Entity:stop_walking() end

---The things that overlap its box, grown by `margin` pixels.
---@param margin? integer
---@param kind? string
---@return Thing[]
function Entity:bounds(margin, kind) end

---As `bounds`, without itself.
---@param margin? integer
---@param kind? string
---@return Thing[]
function Entity:obounds(margin, kind) end

---@param other Entity
---@return integer? pixels 0 when touching, negative when overlapping, nil on another level.
function Entity:bounds_dist(other) end

---@param other Entity
---@return integer? tiles Nil on another level.
function Entity:get_dist(other) end

---@param other Entity
---@return Direction?
function Entity:get_dir(other) end

---Whether no wall lies between them.
---@param other Entity
---@param mask? string[]
---@return boolean
function Entity:in_sight(other, mask) end
