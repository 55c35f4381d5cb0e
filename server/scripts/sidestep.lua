---@meta sidestep
-- Sidestep's script API, for the Lua language server. docs/lua.md says how to use this file.
-- luacheck: no unused

---@alias Heading "north"|"south"|"east"|"west"
---@alias Direction Heading|"northeast"|"southeast"|"southwest"|"northwest"
---@alias Outcome "done"|"blocked"|"cancelled"|"refused"
---@alias Thing Tile|Entity|Area|Line|Sector
---A Point is where an origin goes. On the others, the mover is centred.
---@alias Place Point|Landmark|Entity|Tile|Sector
---@alias Button "jump"|"attack"|"block"|"dodge"|"use"|"wield"|"sit"|"charge"|"shoot"|"glide"
---@alias MoveState "stand"|"run"|"sit"|"fall"|"glide"|"wall_slide"|"swim"|"climb"|"jump"|string
---@alias ActionState "idle"|"wield"|"block"|"attack"|"charge"|"shoot"|"roll"|"stunned"|string
---@alias Ability "attack"|"charge"|"shoot"|"block"|"roll"|string
---@alias HitOutcome "landed"|"blocked"|"dodged"|"refused"
---@alias Numbered<Handlers> {by_special?: table<integer, Handlers>, by_tag?: table<integer, Handlers>}
---@alias Question<Self> fun(room: Room, self: Self, mover: Entity, heading: Heading?, usual: boolean): any
---@alias Notice<Self> fun(room: Room, self: Self, mover: Entity, heading: Heading?)
---@alias OwnNotice fun(room: Room, self: Entity, thing: Thing, heading: Heading?)

---What a script returns.
---@class Script
---@field on_start? fun(room: Room, options: any) Once, after the map's entities have spawned.
---@field on_reload? fun(room: Room) This script has replaced another in a running room.
---@field may_join? fun(room: Room, request: Request): boolean?, string? Refuse with `false, "why"`.
---@field on_join? fun(room: Room, player: Entity, data: any, options: any) `data` is from a trusted join.
---@field on_spectate? fun(room: Room, spectator: Spectator, data: any, options: any)
---@field on_drop? fun(room: Room, player: Entity) Their connection is lost, and their seat waits.
---@field on_resume? fun(room: Room, player: Entity)
---@field on_chat? fun(room: Room, speaker: Entity|Spectator, text: string): (string|boolean)?, (Entity|Spectator)[]?
---@field on_command? fun(room: Room, name: string, value: any): any From the game's backend.
---@field on_leave? fun(room: Room, player: Entity) Just before their entity is despawned.
---@field on_transfer_refused? fun(room: Room, player: Entity, refusal: TransferRefusal) They are still here.
---@field on_message? fun(room: Room, player: Entity, name: string, value: any) Trust nothing in it.
---@field on_press? fun(room: Room, player: Entity, button: integer, name: Button?) Buttons count from 1.
---@field on_player_tick? fun(room: Room, player: Entity) For each player, before anything moves.
---@field on_tick? fun(room: Room) Last in each tick.
---@field on_level_exit? fun(room: Room, line: Line, mover: Entity, secret: boolean)
---@field timers? table<string, fun(room: Room, data: any)> For `after` and `every`.
---@field tiles? table<string, TileHandlers> By kind.
---@field areas? table<string, AreaHandlers> By name.
---@field entities? table<string, EntityHandlers> By kind, for when one is met.
---@field movers? table<string, MoverHandlers> By kind, for when one meets something.
---@field lines? Numbered<LineHandlers>
---@field sectors? Numbered<SectorHandlers>

---What a predicted script returns. It may use only what a client knows.
---@class PredictedScript
---@field on_press? fun(room: Room, player: Entity, button: integer, name: Button?)
---@field on_player_tick? fun(room: Room, player: Entity)
---@field states? table<string, StateDefinition> By name.
---@field tiles? table<string, TileHandlers>
---@field areas? table<string, AreaHandlers>
---@field entities? table<string, EntityHandlers>
---@field movers? table<string, MoverHandlers>
---@field lines? Numbered<LineHandlers>
---@field sectors? Numbered<SectorHandlers>

---Its functions may only read.
---@class StateDefinition
---@field track "move"|"action"
---@field begins? fun(room: Room, self: Entity): any With none, only `enter_state` begins it.
---@field handle? fun(room: Room, self: Entity, state: table): table?, StateEffect? Nil ends it.
---@field cooldown? number Seconds, from when it begins.
---@field group? "attack"|"block"|"dodge" Of an action. The default is "dodge".
---@field kinds? string[] Those that have it. The default is the player.

---What a state does in one tick. The last three are only for an action.
---@class StateEffect
---@field velocity? Velocity The parts that it leaves out are as usual.
---@field pace? number It scales the speed at which the stick moves it.
---@field facing? Direction
---@field stage? "build_up"|"action"|"recovery"
---@field dodges? boolean
---@field strike? {reach?: integer, damage?: integer, knockback?: number, stun?: number}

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

---@class LineHandlers
---@field may_cross? Question<Line>
---@field on_crossed? Notice<Line>
---@field on_bumped? Notice<Line>
---@field on_used? Notice<Line>
---@field on_shot? Notice<Line>

---@class SectorHandlers
---@field may_enter? Question<Sector>
---@field may_exit? Question<Sector>
---@field on_entered? Notice<Sector>
---@field on_exited? Notice<Sector>
---@field on_bumped? Notice<Sector>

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
---@field on_arrived? fun(room: Room, self: Entity) Its walk to a place has ended there.
---@field on_used? Notice<Entity> In a sector world.
---@field on_squished? fun(room: Room, self: Entity, victim: Entity): false? False spares the victim.
---@field on_hit? fun(room: Room, self: Entity, hit: Hit): false? Edit the hit, or refuse it with false.
---@field on_struck? fun(room: Room, self: Entity, hit: Hit) Its own hit is over.
---@field on_died? fun(room: Room, self: Entity, killer: Entity?): false? False leaves it lying there.
---@field on_respawned? fun(room: Room, self: Entity)
---@field on_move_state? fun(room: Room, self: Entity, state: MoveState, previous: MoveState)
---@field on_action_state? fun(room: Room, self: Entity, state: ActionState, previous: ActionState)

---@class MoverHandlers
---@field on_entered? OwnNotice
---@field on_exited? OwnNotice
---@field on_crossed? OwnNotice
---@field on_uncrossed? OwnNotice
---@field on_bumped? OwnNotice
---@field on_used? OwnNotice
---@field on_shot? OwnNotice
---@field on_squished? fun(room: Room, self: Entity, thing: Thing): false? False spares it.

---@class Point
---@field x number
---@field y number
---@field level? string
---@field elevation? number If there is none, it is on the floor.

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

---What an NPC is to do, as if it had a stick and buttons.
---@class Intent
---@field x? number From -1 to 1.
---@field y? number From -1 to 1; south is positive.
---@field towards? Place In place of `x` and `y`: full tilt, to where this is now.
---@field aim? number|Place Degrees clockwise from east.
---@field [Button] boolean Whether it is down.

---In pixels a second. In side view there is no `y`, and in a top-down world no `up`.
---@class Velocity
---@field x? number
---@field y? number South is positive.
---@field up? number

---@class Contacts
---@field floor boolean Something holds it up.
---@field ceiling boolean
---@field north boolean It touches a wall on that side, as for the next three.
---@field south boolean
---@field east boolean
---@field west boolean
---@field one_way boolean It could drop through its floor.
---@field ladder boolean
---@field water boolean Its centre is in water.
---@field submerged boolean So is its top.
---@field grip number Its floor's; 1 is the usual.
---@field pace number The same.
---@field standing_on? Entity

---`on_hit` may change the last four.
---@class Hit
---@field attacker? Entity
---@field target? Entity
---@field ability? string The attacker's state. A script's own hit has none.
---@field ranged boolean
---@field outcome HitOutcome What the target's state made of it.
---@field killed boolean Known by the time of `on_struck`.
---@field damage integer
---@field knockback Velocity
---@field stun number Seconds.
---@field attacker_stun number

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

---@class Request
---@field name string
---@field user_id? string
---@field spectator boolean
---@field options any From the client, so check it.
---@field data any From a transfer, or a join made with the join key.
---@field players integer The players' seats that others have, connected or not.
---@field spectators integer The same, of spectators.

---@class Transfer
---@field world? string This room's, if it is left out.
---@field room? string It is opened if need be. If it is left out, matchmaking picks another room.
---@field data? any For that room's `may_join` and `on_join`. It holds what a save can.

---@class TransferRefusal
---@field code string Such as "room_full", or "left" if the player is leaving.
---@field message string
---@field world? string As they were given to `transfer`.
---@field room? string
---@field data? any

---@class Team
---@field type "team"
---@field name string
---@field properties table Yours. They are saved with the world, and the team's players see them.
---@field players Entity[] Oldest first.
local Team = {}

---Sends a message to each of its players.
---@param name string
---@param value? any
function Team:send(name, value) end

---@class Spectator
---@field type "spectator"
---@field is_player boolean Always false.
---@field alive boolean Whether they are still in the room.
---@field name string
---@field user_id? string
---@field connected boolean
---@field team? string They see what is visible to it.
---@field following? Entity They see just what that player sees.
---@field sees_all boolean No entity is hidden from them.
local Spectator = {}

---@param name string
---@param value? any
function Spectator:send(name, value) end

---@param reason? string
function Spectator:kick(reason) end

---Marks a table as a list, so that it is sent as one even when it is empty.
---@generic T: table
---@param list? T A new table, if it is left out.
---@return T
function table.list(list) end

---@class Room
---@field name string
---@field world string
---@field kind "top-down"|"side-view"|"isometric"|"sectors"
---@field tick integer
---@field tick_rate integer
---@field time number Seconds since the room opened, by its ticks.
---@field data table Yours. It is saved with the world.
---@field move? Move A copy of the record of the innermost move under way.
---@field properties table Yours. They are saved with the world, and everyone in the room sees them.
---@field named boolean It is private or was opened by name, so matchmaking sends nobody there.
---@field locked boolean It takes no new players.
---@field listed boolean GET /v1/rooms shows it.
---@field metadata table What the lists of rooms show, and what a join's `match` is compared with.
local Room = {}

---@param name string From 1 to 64 bytes of UTF-8.
---@return Team
function Room:team(name) end

---@return Spectator[]
function Room:spectators() end

---It closes when this tick ends, and its clients are told the reason.
---@param reason? string
function Room:close(reason) end

---Asks nobody, so the place may be taken. The place may also be given as x and y.
---@param kind string
---@param place Place
---@param options? {facing?: Direction, elevation?: number, team?: string, data?: table, properties?: table}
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
---@param options? {ignore?: Entity, mask?: string[], entities?: boolean, as_seen_by?: Entity}
---@return Thing? thing
---@return integer? x
---@return integer? y
---@overload fun(self: Room, x1: number, y1: number, x2: number, y2: number, options?: table): Thing?, integer?, integer?
function Room:cast_ray(from, to, options) end

---The height of the floor under a pixel. 0 in a world with no heights.
---@param x number
---@param y number
---@param level? string
---@return number
function Room:floor_at(x, y, level) end

---@param index integer From 0, as in the map's file.
---@param level? string
---@return Line?
function Room:line(index, level) end

---@param filter? {special?: integer, tag?: integer, level?: string}
---@return Line[]
function Room:lines(filter) end

---@param index integer From 0, as in the map's file.
---@param level? string
---@return Sector?
function Room:sector(index, level) end

---@param filter? {special?: integer, tag?: integer, level?: string}
---@return Sector[]
function Room:sectors(filter) end

---@param x number
---@param y number
---@param level? string
---@return Sector? sector Nil outside the map.
function Room:sector_at(x, y, level) end

---Does what a line of this special and tag would do.
---@param special integer
---@param tag integer
---@param by? Entity Who needs the key, or is teleported.
---@param level? string
---@return boolean started
function Room:trigger(special, tag, by, level) end

---@class Line
---@field type "line"
---@field kind "line"
---@field index integer
---@field level string
---@field special integer 0 once a line that works only once is spent.
---@field tag integer
---@field flags integer
---@field x1 integer
---@field y1 integer South is positive, as everywhere in a room.
---@field x2 integer
---@field y2 integer
---@field front Sector
---@field back? Sector
local Line = {}

---Does what its special says.
---@param by? Entity Who needs the key, or is teleported.
---@return boolean started
function Line:trigger(by) end

---@class Sector
---@field type "sector"
---@field kind "sector"
---@field index integer
---@field level string
---@field special integer
---@field tag integer
---@field light integer
---@field floor number
---@field ceiling number
---@field moving boolean
---@field lines Line[]
---@field neighbours Sector[]
---@field contents Entity[] Those whose centres are in it.
local Sector = {}

---Replaces whatever the sector was doing.
---@param height number
---@param speed? number With none, it takes one tick.
function Sector:move_floor(height, speed) end

---@param height number
---@param speed? number
function Sector:move_ceiling(height, speed) end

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
---@field floor integer Its height, in an isometric world.
---@field ramp? {heading: Heading, rise: integer} The heading is uphill.
---@field one_way_top? integer How far below its top edge its one-way floor is.
---@field ladder boolean
---@field water boolean
---@field grip number
---@field pace number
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
---@field x number Of its origin, as is `y`. They are whole, except among sectors.
---@field y number
---@field centre_x integer Of its box, as is `centre_y`.
---@field centre_y integer
---@field elevation number Of its feet.
---@field level string
---@field facing Direction
---@field loc Tile Under the top-left pixel of its box.
---@field locs Tile[]
---@field step_x integer From the corner of `loc` to its origin, as is `step_y`.
---@field step_y integer
---@field sector? Sector Under its centre.
---@field areas Area[]
---@field container? Entity
---@field contents Entity[]
---@field walking boolean
---@field data table Yours. It is saved with the world, and stays on the server.
---@field properties table Yours. They are saved with the world, and whoever sees the entity sees them. A table that you put in them is copied.
---@field public private table Yours. It is saved with the world, and only this player sees it.
---@field predicted table A player's, of up to 192 bytes. Their client rolls it back with them.
---@field save table A player's, which they have in every world with saves. No client sees it.
---@field transferring boolean Whether a transfer of this player has begun.
---@field team? string
---@field visible_to "all"|"team"|"self"|Entity[] Who may see it.
---@field always_visible_to? "all"|"team"|"self"|Entity[] Which of those see it from anywhere.
---@field connected boolean Whether it is a player who has not dropped.
---@field is_player boolean
---@field name? string A player's own choice.
---@field user_id? string An account's or a guest's.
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
---@field depth integer How tall it is. At 0 it meets others whatever their elevations.
---@field step_height integer
---@field one_way boolean Only its top blocks.
---@field falls boolean For one that is no character.
---@field velocity Velocity Assign a table to change the parts that it names.
---@field contacts Contacts
---@field riders Entity[] Those that stand on it.
---@field is_character boolean If not, the rest are nil or false.
---@field move_state? MoveState
---@field action_state? ActionState
---@field action_group? string Such as "attack", for every sort of attack.
---@field stage? "build_up"|"action"|"recovery"
---@field health? integer Setting it to 0 kills.
---@field max_health? integer Its health is held to it.
---@field dead boolean
---@field move_overridden boolean
---@field actions_overridden boolean
---@field intent? Intent An NPC's lasts until another is assigned.
local Entity = {}

---Sends a message to each client that sees it in the next snapshot.
---@param name string
---@param value? any
function Entity:broadcast(name, value) end

---The player is removed when this tick ends, and is told the reason.
---@param reason? string
function Entity:kick(reason) end

---Asks to move the player to another room. They play on until it takes them, or refuses.
---@param to Transfer It needs `world` or `room`.
---@return boolean begun False if they are being moved already, or are leaving.
function Entity:transfer(to) end

---@param ability Ability
---@return number seconds Until it may begin again.
function Entity:cooldown(ability) end

---Sets what is left of a cooldown. 0 makes the ability ready.
---@param ability Ability
---@param seconds number
function Entity:set_cooldown(ability, seconds) end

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

---Moves as a platform does: it carries its riders, and pushes or squishes what it meets.
---@param dx integer
---@param dy integer
---@param up? integer
---@return Outcome outcome
---@return integer moved
function Entity:move_platform(dx, dy, up) end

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

---Whether a player, or an NPC's intent, has the button down.
---@param button Button|integer
---@return boolean
function Entity:holds(button) end

---Whether the button has gone down in this tick.
---@param button Button|integer
---@return boolean
function Entity:presses(button) end

---Moves it at this velocity, in place of its move state.
---@param velocity? Velocity With none, it is held still.
---@param seconds? number With none, until it is released.
---@param falls? boolean Whether gravity still pulls.
function Entity:override_move(velocity, seconds, falls) end

function Entity:release_move() end

---Ends its action, and lets none begin.
---@param seconds? number With none, until it is released.
function Entity:override_actions(seconds) end

function Entity:release_actions() end

---Starts a state as if it had begun by itself.
---@param state MoveState|ActionState
---@return boolean entered False if it is dead.
function Entity:enter_state(state) end

---@param seconds number
function Entity:stun(seconds) end

---Deals it a hit, which its state and then `on_hit` have their say on.
---@param hit {damage?: integer, knockback?: Velocity, stun?: number, attacker?: Entity, ranged?: boolean}
---@return HitOutcome
function Entity:hit(hit) end

---Makes it as new, at a free place by a spawn point.
function Entity:respawn() end
