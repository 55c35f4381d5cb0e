local meet = require("tests.helpers").meet

return {
  ["a room takes a name, options, a match and a seed"] = function(t)
    local room = t:room("yard", { name = "den", options = { 7 }, match = { mode = "x" }, seed = 5 })
    t:equal({ room.name, room.listed, room.data.options }, { "den", false, { 7 } })
    t:equal(room.metadata, { mode = "x" })
    t:equal(t:room("yard", { seed = 5 }).data.roll, room.data.roll)
    t:not_equal(t:room().data.roll, t:room().data.roll)
  end,

  ["a join is admitted as a real one is"] = function(t)
    local room = meet(t)
    t:equal({ t:join(room, { options = "wrong" }) }, { nil, "Wrong password", "refused" })
    room.locked = true
    t:equal(select(3, t:join(room)), "room_locked")
    t:equal(t:join(room, { spectator = true }).type, "spectator")
    room.locked = false
    local third = t:join(room, { user_id = "u", data = { level = 2 }, options = "o" })
    t:equal({ third.user_id, third.data.given }, { "u", { { level = 2 }, "o" } })
    t:equal(select(3, t:join(room)), "room_full")
  end,

  ["what is held moves a player until it is let go"] = function(t)
    local _, ada = meet(t)
    ada:jump_to(40, 100)
    t:hold(ada, { x = 1 })
    t:advance(0.5)
    t:hold(ada)
    t:advance(1)
    t:near(ada.x, 40 + ada.speed / 2, 1)
  end,

  ["each press is heard once"] = function(t)
    local room, ada = meet(t)
    t:press(ada, "use")
    t:tick()
    t:equal(room.data.presses, { 5 })
    t:press(ada, "use")
    t:tick(5)
    t:hold(ada, { jump = true, buttons = { 12 } })
    t:tick(5)
    t:equal(room.data.presses, { 5, 5, 1, 12 })
  end,

  ["each client has only its own messages, chat and state"] = function(t)
    local room, ada, bob = meet(t)
    t:equal(t:messages(bob), { { name = "hello", value = "Bob" } })
    t:clear()
    ada.team, room.properties.round, room:team("red").properties.plan = "red", 2, "left"
    t:send(ada, "echo", { at = bob })
    t:say(ada, "psst")
    t:tick()
    t:equal(t:messages(ada), { { name = "echo", value = { at = bob.id } } })
    t:equal(t:chat(ada), { { name = "Ada", text = "psst", entity = ada.id } })
    t:equal({ t:messages(bob), t:chat(bob), t:messages(ada, "other") }, { {}, {}, {} })
    local hers, his = t:view(ada), t:view(bob)
    t:equal({ hers.room, hers.team, hers.team_name }, { { round = 2 }, { plan = "left" }, "red" })
    t:equal({ his.room, his.team, his.team_name }, { { round = 2 }, {} })
  end,

  ["a client has only what is in its view"] = function(t)
    local _, ada, bob = meet(t, "bare")
    t:fails(function() t:sees(ada, bob) end, "Ada has had no snapshot yet")
    bob.properties.hat = "straw"
    t:tick()
    local seen = t:seen(ada, bob)
    t:equal({ seen.name, seen.x, seen.y, seen.properties }, { "Bob", bob.x, bob.y, bob.properties })
    bob:jump_to(440, 280)
    t:advance(1)
    t:equal({ t:sees(ada, ada), t:sees(ada, bob) }, { true, false })
  end,

  ["what is hidden is not in a client's view"] = function(t)
    local room, ada, bob = meet(t)
    local cy = t:join(room)
    ada.visible_to = { ada, cy }
    t:say(ada, "boo")
    t:tick()
    t:equal({ t:sees(bob, ada), t:sees(cy, ada), ada.visible_to }, { false, true, { ada, cy } })
    t:equal(t:chat(bob), { { name = "Ada", text = "boo" } })
  end,

  ["a spectator can follow and chat"] = function(t)
    local room, ada, bob = meet(t)
    local watcher = t:join(room, { name = "Sam", spectator = true })
    t:follow(watcher, bob)
    t:say(watcher, "hi")
    t:tick(2)
    t:equal({ t:view(watcher).following, room:spectators() }, { bob.id, { watcher } })
    t:equal(t:chat(ada), { { name = "Sam", text = "hi", spectator = true } })
    t:follow(watcher)
    t:tick(2)
    t:equal(t:view(watcher).following, nil)
  end,

  ["a flood of messages is refused"] = function(t)
    local _, ada = meet(t)
    for _ = 1, 30 do t:send(ada, "echo") end
    t:tick()
    t:equal({ #t:messages(ada, "echo"), t:refusals(ada)[1].code }, { 20, "too_many_messages" })
    t:advance(1)
    t:send(ada, "echo", ("x"):rep(20000))
    t:equal(t:disconnected(ada).code, "message_too_large")
  end,

  ["a player who resumes has the state that they missed"] = function(t)
    local room, ada = meet(t)
    t:drop(ada)
    room.properties.round = 3
    t:advance(2.9)
    t:equal({ ada.connected, t:view(ada).room }, { false, {} })
    t:fails(function() t:say(ada, "hi") end, "Ada is not connected")
    t:ok(t:resume(ada))
    t:ok(t:resume(ada))
    t:advance(5)
    t:equal({ t:view(ada).room, t:disconnected(ada) }, { { round = 3 } })
    t:equal({ #t:events(room, "dropped"), #t:events(room, "resumed") }, { 2, 2 })
  end,

  ["a seat lapses"] = function(t)
    local _, ada = meet(t)
    t:drop(ada)
    t:advance(3)
    t:equal({ ada.alive, select(3, t:resume(ada)) }, { false, "unknown_resume" })
  end,

  ["those who are removed are told why"] = function(t)
    local room, ada, bob = meet(t)
    local eve = t:join(room, { name = "Eve" })
    t:equal(t:disconnected(eve), { code = "kicked", message = "Not you" })
    t:equal(#t:messages(eve), 1)
    ada:kick("Go")
    t:equal(t:disconnected(ada), { code = "kicked", message = "Go" })
    room:close("Over")
    t:equal(t:disconnected(bob), { code = "room_closed", message = "Over" })
    t:advance(1)
    t:equal({ #t:events(room, "left"), room.tick }, { 3, 0 })
    t:equal(select(3, t:join(room)), "unknown_room")
  end,

  ["a command with a key runs once"] = function(t)
    local room = t:room()
    for _ = 1, 2 do t:equal(t:command(room, "add", 2, "key"), { total = 2 }) end
    t:equal(t:command(room, "add", 2), { total = 4 })
    t:equal(select(3, t:command(t:room("bare"), "add")), "no_command_handler")
  end,

  ["hits reach clients"] = function(t)
    local room = t:room("bare")
    local ada, bob = t:join(room), t:join(room)
    ada:jump_to(40, 100)
    bob:jump_to(40 + ada.width + 2, 100)
    t:hold(ada, { aim = bob })
    t:tick()
    t:press(ada, "attack")
    t:advance(1)
    local lost = bob.max_health - bob.health
    t:equal(t:hits(bob), {
      { attacker = ada.id, target = bob.id, outcome = "landed", damage = lost, killed = false },
    })
    t:equal(t:seen(ada, bob).health, bob.health)
  end,

  ["a failing handler can be expected, again and again"] = function(t)
    local room, ada = meet(t)
    for _ = 1, 2 do
      t:send(ada, "buy", "moon")
      t:fails(function() t:tick() end, "scripts/rules/shop.lua:5: in on_message")
    end
    local coin = room:spawn("coin", room:tile(8, 7), { data = { endless = true } })
    t:fails(function() ada:jump_to(coin) end, "scripts/yard.lua:34: the script went past")
    t:tick()
  end,

  ["slips get the nearest name"] = function(t)
    local room, ada = meet(t)
    t:fails(function() t:advnce(1) end, "did you mean 'advance'?")
    t:fails(function() t.tick() end, "call it with ':'")
    t:fails(function() t:room("yart") end, "did you mean 'yard'?")
    t:fails(function() t:join(room, { nme = "x" }) end, "did you mean 'name'?")
    t:fails(function() t:hold(ada, { jmp = true }) end, "did you mean 'jump'?")
    t:fails(function() t:hold(ada, { x = 2 }) end, "#2 to 'hold' (option 'x'")
    t:fails(function() t:press(ada, "atack") end, "did you mean 'attack'?")
    t:fails(function() t:join(ada) end, "expected a room, but got player")
    t:fails(function() t:drop(room:entities("crate")[1]) end, "not a player")
    t:fails(function() t:advance(-1) end, "a number of seconds")
  end,
}
