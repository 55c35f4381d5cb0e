#include <cmath>
#include <cstring>
#include <functional>

#include "script/runtime/portable_math.hpp"
#include "script/sandbox/library.hpp"
#include "script/sandbox/matcher.hpp"

namespace sidestep::script::lua {
namespace {

int string_rep(lua_State* lua) {
  Sandbox& sandbox = Sandbox::of(lua);
  const std::size_t piece =
      text_at(lua, 1).size() + (lua_isnoneornil(lua, 3) ? 0 : text_at(lua, 3).size());
  const lua_Integer count = std::max<lua_Integer>(luaL_checkinteger(lua, 2), 0);
  if (piece > 0 && count > sandbox.limits().memory_bytes / static_cast<lua_Integer>(piece)) {
    sandbox.stop(Fault::kMemory);
  }
  sandbox.charge(cost_of_bytes(count));
  return call_stock(lua);
}

int string_format(lua_State* lua) {
  const std::string_view format = text_at(lua, 1);
  int argument = 1;
  for (std::size_t at = format.find('%'); at != format.npos; at = format.find('%', at + 1)) {
    at = format.find_first_not_of("-+ #.0123456789", at + 1);
    if (at == format.npos) break;
    if (format[at] == '%') continue;
    if (format[at] == 'p') raise(lua, "'%p' is left out: addresses differ between processes");
    if (++argument <= lua_gettop(lua) && format[at] == 's') {
      push_as_text(lua, argument);
      lua_replace(lua, argument);
    }
  }
  return charge_for_reading(lua);
}

/// Writes out each size that would be the machine's own, as it is with 64 bits.
std::string with_fixed_sizes(std::string_view format) {
  std::string fixed;
  for (std::size_t at = 0; at < format.size(); ++at) {
    const char option = format[at];
    const bool has_size = at + 1 < format.size() && is_in_named_class(format[at + 1], 'd');
    if (!has_size && (option == 'l' || option == 'L' || option == 'T')) {
      fixed += option == 'l' ? "i8" : "I8";
    } else {
      fixed += option;
      if (!has_size && (option == 's' || option == '!')) fixed += '8';
    }
  }
  return fixed;
}

/// For `pack`, `packsize` and `unpack`.
int call_with_layout(lua_State* lua) {
  push(lua, with_fixed_sizes(text_at(lua, 1)));
  lua_replace(lua, 1);
  for (int index = 2; index <= lua_gettop(lua); ++index) {
    if (lua_type(lua, index) != LUA_TNUMBER || !std::isnan(lua_tonumber(lua, index))) continue;
    lua_pushnumber(lua, portable::kNan);
    lua_replace(lua, index);
  }
  return charge_for_reading(lua);
}

/// The optional argument that says where to start, counted from 0. It may lie just past the end.
std::size_t start_at(lua_State* lua, int index, std::string_view subject) {
  const lua_Integer given = luaL_optinteger(lua, index, 1);
  const lua_Integer size = std::ssize(subject);
  const lua_Integer start = given < 0 ? size + given : given - 1;
  return static_cast<std::size_t>(std::clamp<lua_Integer>(start, 0, size + 1));
}

/// Null if it is not there. Unlike std::string_view::find, it takes linear time.
const char* first_in(std::string_view text, std::string_view wanted) {
#ifdef _WIN32
  const auto found = std::search(text.begin(), text.end(),
                                 std::boyer_moore_searcher{wanted.begin(), wanted.end()});
  return found == text.end() && !wanted.empty() ? nullptr : text.data() + (found - text.begin());
#else
  return static_cast<const char*>(memmem(text.data(), text.size(), wanted.data(), wanted.size()));
#endif
}

bool take_anchor(std::string_view& pattern) {
  const bool anchored = pattern.starts_with('^');
  if (anchored) pattern.remove_prefix(1);
  return anchored;
}

int push_no_match(lua_State* lua) {
  lua_pushnil(lua);
  return 1;
}

int push_span(lua_State* lua, std::string_view subject, std::string_view found) {
  lua_pushinteger(lua, found.data() - subject.data() + 1);
  lua_pushinteger(lua, found.data() - subject.data() + std::ssize(found));
  return 2;
}

int find_plainly(lua_State* lua, std::string_view subject, std::size_t start,
                 std::string_view wanted) {
  const char* from = subject.data() + start;
  const char* found = first_in(subject.substr(start), wanted);
  charge(lua, cost_of_bytes(found == nullptr ? subject.size() - start : found - from));
  return found == nullptr ? push_no_match(lua) : push_span(lua, subject, {found, wanted.size()});
}

template <bool kGivesSpan>
int string_search(lua_State* lua) {
  const std::string_view subject = text_at(lua, 1);
  std::string_view pattern = text_at(lua, 2);
  const std::size_t start = start_at(lua, 3, subject);
  if (start > subject.size()) return push_no_match(lua);
  charge(lua, cost_of_bytes(pattern.size()));
  if (kGivesSpan &&
      (lua_toboolean(lua, 4) != 0 || pattern.find_first_of("^$*+?.([%-") == pattern.npos)) {
    return find_plainly(lua, subject, start, pattern);
  }
  const std::size_t last = take_anchor(pattern) ? start : subject.size();
  Matcher matcher{lua, subject, pattern};
  for (std::size_t at = start; at <= last; ++at) {
    if (!matcher.match_at(at)) continue;
    if (!kGivesSpan) return matcher.push_captures();
    push_span(lua, subject, matcher.whole());
    return 2 + (matcher.capture_count() > 0 ? matcher.push_captures() : 0);
  }
  return push_no_match(lua);
}

int string_gmatch(lua_State* lua) {
  const std::size_t start = start_at(lua, 3, text_at(lua, 1));
  luaL_checkstring(lua, 2);
  lua_settop(lua, 2);
  push(lua, start);
  lua_pushinteger(lua, -1);  // Where the last match ended.
  lua_pushcclosure(lua, step_matches, 4);
  return 1;
}

void add_text(luaL_Buffer& out, std::string_view text) {
  charge(out.L, 1 + cost_of_bytes(text.size()));
  luaL_addlstring(&out, text.data(), text.size());
}

void add_expanded(luaL_Buffer& out, const Matcher& matcher, std::string_view text) {
  for (std::size_t mark = 0; (mark = text.find('%')) != text.npos; text.remove_prefix(mark + 2)) {
    add_text(out, text.substr(0, mark));
    const char name = mark + 1 < text.size() ? text[mark + 1] : '\0';
    if (name == '%' || name == '0') {
      add_text(out, name == '%' ? "%" : matcher.whole());
    } else if (name >= '1' && name <= '9') {
      matcher.push_capture(name - '1');
      luaL_addvalue(&out);
    } else {
      raise(out.L, "invalid use of '%' in replacement string");
    }
  }
  add_text(out, text);
}

/// The replacement is at index 3.
void add_replacement(luaL_Buffer& out, const Matcher& matcher) {
  lua_State* lua = out.L;
  if (lua_isstring(lua, 3) != 0) return add_expanded(out, matcher, text_at(lua, 3));
  if (lua_istable(lua, 3)) {
    matcher.push_capture(0);
    lua_gettable(lua, 3);
  } else {
    lua_pushvalue(lua, 3);
    lua_call(lua, matcher.push_captures(), 1);
  }
  if (lua_toboolean(lua, -1) == 0) {
    lua_pop(lua, 1);
    add_text(out, matcher.whole());
  } else if (lua_isstring(lua, -1) != 0) {
    luaL_addvalue(&out);
  } else {
    raise(lua, {"invalid replacement value (a ", luaL_typename(lua, -1), ")"});
  }
}

int string_gsub(lua_State* lua) {
  const std::string_view subject = text_at(lua, 1);
  std::string_view pattern = text_at(lua, 2);
  luaL_argexpected(lua, lua_isstring(lua, 3) || lua_istable(lua, 3) || lua_isfunction(lua, 3), 3,
                   "string/function/table");
  const lua_Integer most = luaL_optinteger(lua, 4, LUA_MAXINTEGER);
  const bool anchored = take_anchor(pattern);
  Matcher matcher{lua, subject, pattern};
  luaL_Buffer out;
  luaL_buffinit(lua, &out);
  lua_Integer count = 0;
  std::size_t at = 0;
  for (Matcher::End last_end; count < most;) {
    if (const Matcher::End end = matcher.match_at(at); end && end != last_end) {
      ++count;
      add_replacement(out, matcher);
      at = *(last_end = end);
    } else if (at < subject.size()) {
      luaL_addchar(&out, subject[at++]);
    } else {
      break;
    }
    if (anchored) break;
  }
  add_text(out, subject.substr(at));
  luaL_pushresult(&out);
  lua_pushinteger(lua, count);
  return 2;
}

}  // namespace

int step_matches(lua_State* lua) {
  const std::string_view subject = text_at(lua, lua_upvalueindex(1));
  Matcher matcher{lua, subject, text_at(lua, lua_upvalueindex(2))};
  const lua_Integer last_end = lua_tointeger(lua, lua_upvalueindex(4));
  for (lua_Integer at = lua_tointeger(lua, lua_upvalueindex(3)); at <= std::ssize(subject); ++at) {
    const Matcher::End end = matcher.match_at(at);
    if (!end || static_cast<lua_Integer>(*end) == last_end) continue;
    push(lua, *end);
    lua_copy(lua, -1, lua_upvalueindex(3));
    lua_replace(lua, lua_upvalueindex(4));
    return matcher.push_captures();
  }
  return 0;
}

void patch_strings(lua_State* lua) {
  wrap_function(lua, "rep", string_rep);
  wrap_function(lua, "format", string_format);
  wrap_function(lua, "byte", charge_for_results);
  for (const char* name : {"lower", "upper", "reverse"}) {
    wrap_function(lua, name, charge_for_reading);
  }
  for (const char* name : {"pack", "packsize", "unpack"})
    wrap_function(lua, name, call_with_layout);
  set_function(lua, "find", string_search<true>);
  set_function(lua, "match", string_search<false>);
  set_function(lua, "gmatch", string_gmatch);
  set_function(lua, "gsub", string_gsub);
}

}  // namespace sidestep::script::lua
