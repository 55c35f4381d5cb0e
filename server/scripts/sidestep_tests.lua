---@meta sidestep_tests
-- What a game's tests can do, for the Lua language server. It goes beside sidestep.lua.
-- docs/game-tests.md says how to write them.
-- luacheck: no unused

---What a file of tests returns.
---@alias Tests table<string, fun(t: Tester)>
---@alias Participant Entity|Spectator

---@class TestRoomOptions
---@field name? string
---@field seed? integer
---@field options? any For `on_start`.
---@field match? table The room's first `metadata`.

---@class TestJoinOptions
---@field name? string
---@field user_id? string
---@field spectator? boolean
---@field options? any
---@field data? any
---@field save? table It replaces the one that they had.
---@field delay? number Seconds for a round trip. With one, their client predicts.

---@class TestInput: Intent
---@field buttons? (Button|integer)[] Further buttons, by name or by number.

---A custom message, or an event.
---@class TestMessage
---@field name string
---@field value any

---@class TestTransfer
---@field player integer Their id.
---@field world? string
---@field room? string
---@field data? any

---@class TestChat
---@field name string The speaker's.
---@field text string
---@field entity? integer The speaker's id, unless they are hidden or a spectator.
---@field spectator? true

---@class TestHit
---@field attacker? integer
---@field target integer
---@field outcome "landed"|"blocked"|"dodged"
---@field damage integer
---@field killed boolean

---@class TestReason
---@field code string
---@field message string

---What one client has.
---@class TestView
---@field tick integer That of its last snapshot, or 0.
---@field level string
---@field following? integer The id of the player whom a spectator follows.
---@field entities TestEntity[] Oldest first.
---@field room table `room.properties`
---@field team table Its team's `properties`.
---@field team_name? string
---@field public private table The player's own.

---An entity, as one client has it.
---@class TestEntity
---@field id integer
---@field kind string
---@field name? string
---@field x integer
---@field y integer
---@field elevation integer
---@field level string
---@field width integer
---@field height integer
---@field facing Direction
---@field container? integer
---@field properties table
---@field health? integer
---@field move_state? MoveState
---@field action_state? ActionState

---@class Tester
local Tester = {}

---Opens a room, and runs its `on_start`.
---@param world? string The first, by default.
---@param options? TestRoomOptions
---@return Room
function Tester:room(world, options) end

---Gives the player or the spectator; or nil, why they were refused, and the refusal's code.
---@param room Room
---@param options? TestJoinOptions
---@return Entity player, string? why, string? code
function Tester:join(room, options) end

---Runs every room for so long, to the nearest tick.
---@param seconds number
function Tester:advance(seconds) end

---Runs every room for so many ticks.
---@param ticks? integer 1 by default.
function Tester:tick(ticks) end

---Replaces all that they are holding, from the next tick on. With no input they let go.
---@param player Participant
---@param input? TestInput
function Tester:hold(player, input) end

---Presses a button for the next tick.
---@param player Participant
---@param button Button|integer
function Tester:press(player, button) end

---Sends a custom message, which the next tick hears.
---@param player Participant
---@param name string
---@param value? any
function Tester:send(player, name, value) end

---Says a line of chat, which the next tick hears.
---@param player Participant
---@param text string
function Tester:say(player, text) end

---Asks to follow a player, or with none to stop.
---@param spectator Participant
---@param player? Entity
function Tester:follow(spectator, player) end

---Loses their connection. Their seat waits for `sessions.grace_seconds`.
---@param player Participant
function Tester:drop(player) end

---Connects them again, with a new client.
---@param player Participant
---@return true? resumed, string? why, string? code
function Tester:resume(player) end

---Gives up their seat.
---@param player Participant
function Tester:leave(player) end

---Carries out their transfer. Gives the player in that room; or nil, why it refused, and the code.
---@param player Entity
---@param room Room One that the transfer could lead to.
---@return Entity player, string? why, string? code
function Tester:accept_transfer(player, room) end

---Refuses their transfer, and runs `on_transfer_refused`.
---@param player Entity
---@param code? string "refused" by default.
---@param message? string
function Tester:refuse_transfer(player, code, message) end

---Gives the answer of `on_command`; or nil, why there is none, and the refusal's code.
---@param room Room
---@param name string
---@param value? any
---@param key? string An Idempotency-Key.
---@return any answer, string? why, string? code
function Tester:command(room, name, value, key) end

---The custom messages that they were sent, oldest first.
---@param player Participant
---@param name? string Only those of this name.
---@return TestMessage[]
function Tester:messages(player, name) end

---The chat that they heard.
---@param player Participant
---@return TestChat[]
function Tester:chat(player) end

---The hits that they were told of.
---@param player Participant
---@return TestHit[]
function Tester:hits(player) end

---Why the server did not act on messages of theirs.
---@param player Participant
---@return TestReason[]
function Tester:refusals(player) end

---Each time that their client had them in the wrong place. They must have joined with a `delay`.
---@param player Entity
---@return {tick: integer, difference: string}[]
function Tester:corrections(player) end

---What the room has emitted.
---@param room Room
---@param name? string Only those of this name.
---@return TestMessage[]
function Tester:events(room, name) end

---The transfers that the room has asked for, oldest first.
---@param room Room
---@return TestTransfer[]
function Tester:transfers(room) end

---Empties every list of messages, chat, hits, refusals, corrections, events and transfers.
function Tester:clear() end

---A copy of what their client has.
---@param player Participant
---@return TestView
function Tester:view(player) end

---That entity as their client has it, or nil.
---@param player Participant
---@param entity Entity
---@return TestEntity?
function Tester:seen(player, entity) end

---Whether their client has that entity.
---@param player Participant
---@param entity Entity
---@return boolean
function Tester:sees(player, entity) end

---Why their connection ended, or nil.
---@param player Participant
---@return TestReason?
function Tester:disconnected(player) end

---Tables are compared by their entries, at every depth.
---@param actual any
---@param expected any
---@param note? string
function Tester:equal(actual, expected, note) end

---@param actual any
---@param unexpected any
---@param note? string
function Tester:not_equal(actual, unexpected, note) end

---Gives the value back, unless it is false or nil.
---@generic Value
---@param value? Value
---@param note? string
---@return Value
function Tester:ok(value, note) end

---@param actual number
---@param expected number
---@param tolerance? number 0.001 by default.
---@param note? string
function Tester:near(actual, expected, tolerance, note) end

---Calls the function, which must raise an error or make a handler fail. Gives the message.
---@param action function
---@param text? string What the message must contain.
---@return string
function Tester:fails(action, text) end
