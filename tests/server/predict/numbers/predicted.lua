-- Calls every function of `math` and `string` in every tick, on new values. All their results are
-- mixed into a number that is kept in the world and moves the player, so one wrong bit shows.

local ODD = { 0.0, -0.0, 1, -1, 0.5, 2 ^ 53, 1e308, 5e-324, math.huge, -math.huge, 0 / 0, math.pi }
local FORMS = { "%.17g", "%a", "%5.3f", "%+e", "%#G", "%-12.0f|", "%s", "%q" }
local PATTERNS = { "%a+", "(%d)(.)", "[^%s%p]-%u", "%f[%w]%w", "()%c", "%l*%x", "%g%W", "%b()" }

local function pick(list) return list[math.random(#list)] end

local function number()
  local roll = math.random(8)
  if roll == 1 then return pick(ODD) end
  if roll == 2 then return math.random(-99, 99) end
  local small = math.random() * 2 - 1
  return roll < 6 and small or small * 2.0 ^ math.random(-30, roll == 8 and 80 or 10)
end

local function text()
  local bytes = {}
  for at = 1, math.random(12) do bytes[at] = math.random(0, pick { 127, 127, 255 }) end
  return string.char(table.unpack(bytes))
end

local function place() return math.random(-14, 14) end
local function two_numbers() return number(), number() end
local function text_and_pattern() return text(), pick(PATTERNS) end
local function text_and_places() return text(), place(), place() end

-- What to call each function with. One that is not listed gets a number, or a text.
local ARGUMENTS = {
  math = {
    atan = two_numbers, fmod = two_numbers, max = two_numbers, min = two_numbers,
    log = function() return number(), pick { 2, 10, 1.5, false } or nil end,
    random = function() return 1, 1 << 40 end,
    ult = function() return place(), place() end,
  },
  string = {
    byte = text_and_places, sub = text_and_places,
    find = text_and_pattern, match = text_and_pattern, gmatch = text_and_pattern,
    gsub = function() return text(), pick(PATTERNS), "<%0>" end,
    char = function() return math.random(0, 255), math.random(0, 255) end,
    rep = function() return text(), math.random(0, 3), "," end,
    format = function() return pick(FORMS) .. " %x %5s %q", number(), place(), "é", text() end,
    pack = function()
      return "!lTjdfns", place(), 7, place(), number(), number(), number(), text()
    end,
    packsize = function() return pick { "!blT", "i", "!8bjn", "hLJ", "!bXd" } end,
    unpack = function() return pick { "d", "<f", ">j", "l", "T", "n" }, text():rep(8) end,
  },
}

local function mix(hash, ...)
  for at = 1, select("#", ...) do
    local value = select(at, ...)
    if type(value) == "function" then value = value() end
    local bytes = math.type(value) == "float" and string.pack("d", value) .. value
      or tostring(value)
    for _, byte in ipairs { bytes:byte(1, -1) } do hash = (hash ~ byte) * 0x100000001b3 end
  end
  return hash
end

---@type PredictedScript
return {
  on_player_tick = function(room, player)
    local hash, worked = player.predicted.hash or 0, player.private.worked or {}
    for library, functions in pairs { math = math, string = string } do
      for name, call in pairs(functions) do
        if type(call) == "function" then
          local arguments = ARGUMENTS[library][name] or library == "math" and number or text
          local results = table.pack(pcall(call, arguments()))
          hash = mix(hash, table.unpack(results, 1, results.n))
          worked[library .. "." .. name] = worked[library .. "." .. name] or results[1]
        end
      end
    end
    local x, y = two_numbers()
    hash = mix(hash, x ^ y, x / y, x * y + x, (x + 0.0) % y, (x + 0.0) // y, text() < text())
    hash = mix(hash, tonumber(("%.20e"):format(x)), tonumber(("%a"):format(y)))
    player.predicted.hash, player.private.worked = hash, worked
    player:slide((hash >> 32) % 7 - 3, (hash >> 40) % 7 - 3)
  end,
}
