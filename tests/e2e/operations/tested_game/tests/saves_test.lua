return {
  ["a save is its user's, in every room"] = function(t)
    local first, second = t:room("vault"), t:room("vault")
    local ada = t:join(first, { user_id = "ada", save = { [7] = 1.5, bag = { "axe" } } })
    table.insert(ada.save.bag, "rope")
    t:leave(ada)
    t:equal(t:join(second, { user_id = "ada" }).save,
      { [7] = 1.5, bag = { "axe", "rope" }, left = 1, moved = false })
    t:equal(t:join(second, { user_id = "bob" }).save, {})
  end,

  ["each test starts with no saves"] = function(t)
    t:equal(t:join(t:room("vault"), { user_id = "ada" }).save, {})
  end,

  ["a kick and a closing keep the save too"] = function(t)
    local room = t:room("vault")
    t:join(room, { user_id = "ada" }):kick()
    t:join(room, { user_id = "ada" })
    room:close()
    t:equal(t:join(t:room("vault"), { user_id = "ada" }).save.left, 2)
  end,

  ["a second join takes over, even a full room's last seat"] = function(t)
    local room = t:room("vault")
    local first, guest = t:join(room, { user_id = "ada" }), t:join(room)
    t:ok(guest.user_id)
    first.save.gold = 3
    t:equal(select(3, t:join(room, { user_id = "ada", data = "thief" })), "refused")
    t:ok(t:join(room, { user_id = "ada", spectator = true }))
    t:equal(t:disconnected(first), nil)
    local second = t:join(room, { user_id = "ada" })
    t:equal({ t:disconnected(first).code, first.alive }, { "displaced", false })
    t:equal(second.save, { gold = 3, left = 1, moved = false })
    t:join(t:room("bare"), { user_id = "ada" })
    t:equal(select(3, t:resume(second)), "unknown_resume")
  end,

  ["a save that a server would not load is an error"] = function(t)
    local room = t:room("vault")
    local function assert_refused(where, options, text)
      t:fails(function() t:join(where, options) end, text)
    end
    assert_refused(room, { save = 3 }, "expected a table")
    assert_refused(room, { save = { n = math.huge } }, "save.n is not a finite number")
    assert_refused(room, { save = { ("x"):rep(2 << 20) } }, "limits.save_bytes")
    assert_refused(room, { save = {}, spectator = true }, "only a player")
    assert_refused(t:room("yard"), { save = {} }, "saves = true")
    t:equal(room:players(), {})
  end,

  ["a transfer takes its data exactly, and the save as on_leave left it"] = function(t)
    local here, there = t:room("vault"), t:room("vault", { name = "deep" })
    local ada = t:join(here, { name = "Ada" })
    local data, user_id = { [5] = "five", ["5"] = 5 }, ada.user_id
    ada:transfer({ room = "deep", data = data })
    t:advance(1)
    t:equal(t:transfers(here), { { player = ada.id, room = "deep", data = data } })
    local arrived = t:accept_transfer(ada, there)
    t:equal({ ada.alive, t:disconnected(ada).code }, { false, "moved" })
    t:equal({ arrived.name, arrived.user_id, arrived.data.given }, { "Ada", user_id, data })
    t:equal(arrived.save, { left = 1, moved = true })
    t:clear()
    t:equal(t:transfers(here), {})
  end,

  ["a player who is moved sees their own tables to the last"] = function(t)
    local here = t:room("vault")
    local ada = t:join(here)
    ada.private.gold, ada.team = 2, "red"
    ada:transfer({ world = "vault" })
    t:tick()
    t:accept_transfer(ada, t:room("vault"))
    t:equal({ t:view(ada).private, t:view(ada).team_name }, { { gold = 2 }, "red" })
  end,

  ["a save waits while its player is in a world that has none"] = function(t)
    local vault, yard = t:room("vault"), t:room("yard")
    local ada = t:join(vault, { save = { gold = 2 } })
    ada:transfer({ world = "yard" })
    ada = t:accept_transfer(ada, yard)
    ada:transfer({ world = "vault" })
    t:equal(t:accept_transfer(ada, vault).save.gold, 2)
  end,

  ["the test or the other room may refuse a transfer"] = function(t)
    local here, there = t:room("vault"), t:room("vault")
    local ada = t:join(here)
    ada:transfer({ world = "vault", data = 1 })
    t:refuse_transfer(ada, "room_full", "Full")
    t:equal(here.data.refusal, { code = "room_full", message = "Full", world = "vault", data = 1 })
    ada:transfer({ world = "vault", data = "thief" })
    t:equal({ t:accept_transfer(ada, there) }, { nil, "No thieves", "refused" })
    t:equal({ here.data.refusal.message, ada.transferring }, { "No thieves", false })
  end,

  ["only a transfer that was asked for can be answered, and only as it was asked"] = function(t)
    local here, there = t:room("vault"), t:room("vault", { name = "deep" })
    local ada = t:join(here)
    t:fails(function() t:refuse_transfer(ada) end, "no transfer")
    ada:transfer({ room = "other" })
    t:fails(function() t:accept_transfer(ada, there) end, "is to the room other")
    t:fails(function() t:accept_transfer(ada, t:room("yard")) end, "is to the world vault")
    t:refuse_transfer(ada)
    ada:transfer({ world = "vault" })
    t:fails(function() t:accept_transfer(ada, here) end, "there already")
    t:leave(ada)
    t:equal(here.data.refusal.code, "left")
    t:fails(function() t:accept_transfer(ada, there) end, "no transfer")
  end,
}
