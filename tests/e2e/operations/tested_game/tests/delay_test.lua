return {
  ["a delay is half each way"] = function(t)
    local ada = t:join(t:room("yard"), { delay = 0.2 })
    t:advance(1)
    local from = ada.x
    t:hold(ada, { x = 1 })
    t:tick(3)
    t:equal(ada.x, from)
    t:tick()
    t:ok(ada.x > from)
    t:tick(2)
    t:equal(t:seen(ada, ada).x, from)
    t:tick()
    t:ok(t:seen(ada, ada).x > from)
    t:equal(t:corrections(ada), {})
  end,

  ["a correction names the field"] = function(t)
    local ada = t:join(t:room("yard"), { delay = 0.1 })
    t:advance(1)
    local from = ada.y
    ada:slide(0, 5)
    t:advance(1)
    local difference = ("y: predicted %d, server %d"):format(from, from + 5)
    t:equal(t:corrections(ada), { { tick = 31, difference = difference } })
    t:clear()
    t:equal(t:corrections(ada), {})
  end,

  ["only a client that predicts can be asked"] = function(t)
    local room = t:room("yard")
    t:fails(function() t:corrections(t:join(room)) end, "join with a `delay`")
    t:fails(function() t:join(room, { delay = 150 }) end, "seconds from 0 to 1")
  end,

  ["last words outrun a kick"] = function(t)
    local ada = t:join(t:room("yard"), { delay = 0.5 })
    ada:send("bye")
    ada:kick()
    t:equal(#t:messages(ada, "bye"), 1)
  end,
}
