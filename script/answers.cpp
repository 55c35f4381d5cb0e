#include <algorithm>

#include "script/api/arguments.hpp"
#include "script/api/people.hpp"
#include "script/api/values.hpp"
#include "script/script.hpp"

// The room's handlers whose results the server acts on.

namespace sidestep::script {
namespace {

constexpr std::size_t kMostChatBytes = 1024;
constexpr std::size_t kMostAnswerBytes = 64 * 1024;
constexpr const char* kPlainRefusal = "the room did not let you in";

// Where `call_for_results` leaves a handler's results.
constexpr int kFirstResult = 3;
constexpr int kSecondResult = 4;

/// Calls its first argument with the rest. Returns nil if that returns nothing at all, and
/// otherwise a list of its first two results.
int call_and_list_results(lua_State* lua) {
  lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
  if (lua_gettop(lua) == 0) return 0;
  lua_settop(lua, 2);
  lua_createtable(lua, 2, 0);
  lua_insert(lua, 1);
  lua_rawseti(lua, 1, 2);
  lua_rawseti(lua, 1, 1);
  return 1;
}

/// As `Context::call`, but `read` finds two results, and is not called if there are none.
bool call_for_results(lua::Context& context, lua::Hook hook, lua::StackWork arguments,
                      lua::StackWork read) {
  constexpr int kHandler = 2;
  const auto push_arguments = [&](lua_State* lua) {
    lua_pushcfunction(lua, call_and_list_results);
    lua_insert(lua, kHandler);
    arguments(lua);
  };
  return context.call(context.room_handlers[hook], push_arguments, [&](lua_State* lua) {
    if (lua_isnil(lua, kHandler)) return;
    lua_rawgeti(lua, kHandler, 1);
    lua_rawgeti(lua, kHandler, 2);
    read(lua);
  });
}

void push_applicant(lua_State* lua, const Applicant& applicant) {
  const auto push_json = [](lua_State* state, const sim::Value& value) {
    lua::push_value(state, value, lua::Form::kPublic);
  };
  lua_createtable(lua, 0, 7);
  lua::set_field(lua, "name", applicant.name);
  if (!applicant.user_id.empty()) lua::set_field(lua, "user_id", applicant.user_id);
  lua::set_field(lua, "spectator", applicant.spectator);
  lua::set_field(lua, "options", push_json, applicant.options);
  lua::set_field(lua, "data", push_json, applicant.data);
  lua::set_field(lua, "players", applicant.players);
  lua::set_field(lua, "spectators", applicant.spectators);
}

std::vector<Person> hearers_at(lua_State* lua, int list) {
  if (!lua_istable(lua, list)) lua::reject(lua, list, "a list of those who hear the line");
  std::vector<Person> hearers;
  for (lua_Integer at = 1; lua_geti(lua, list, at) != LUA_TNIL; ++at) {
    lua::charge(lua, 8);
    hearers.push_back(lua::person_at(lua, lua_gettop(lua)));
    lua_pop(lua, 1);
  }
  std::ranges::sort(hearers);
  return hearers;
}

}  // namespace

bool Script::has_may_join() const { return context_->room_handlers["may_join"] != nullptr; }

bool Script::has_on_chat() const { return context_->room_handlers["on_chat"] != nullptr; }

bool Script::has_on_command() const { return context_->room_handlers["on_command"] != nullptr; }

// To fall off the end admits, but a nil refuses, or `return guests[request.user_id]` would let
// everybody in.
std::optional<std::string> Script::may_join(const Applicant& applicant) {
  if (!has_may_join()) return std::nullopt;
  std::optional<std::string> refusal;
  const bool answered = call_for_results(
      *context_, "may_join", [&](lua_State* lua) { push_applicant(lua, applicant); },
      [&](lua_State* lua) {
        if (lua_toboolean(lua, kFirstResult) != 0) return;
        refusal = lua_isnil(lua, kSecondResult)
                      ? kPlainRefusal
                      : lua::shown_text_at(lua, kSecondResult, lua::kMostReasonBytes);
      });
  if (!answered) refusal = kPlainRefusal;
  return refusal;
}

std::optional<Chat> Script::on_chat(Person speaker, const std::string& text) {
  std::optional<Chat> chat = Chat{.text = text};
  const auto arguments = [&](lua_State* lua) {
    lua::push_person(lua, speaker);
    lua::push(lua, text);
  };
  const bool answered = call_for_results(*context_, "on_chat", arguments, [&](lua_State* lua) {
    if (lua::is_false(lua, kFirstResult)) return chat.reset();
    if (!lua_isnil(lua, kFirstResult) && !lua_isboolean(lua, kFirstResult)) {
      chat->text = lua::shown_text_at(lua, kFirstResult, kMostChatBytes);
    }
    if (!lua_isnil(lua, kSecondResult)) chat->hearers = hearers_at(lua, kSecondResult);
  });
  if (!answered && has_on_chat()) chat.reset();
  return chat;
}

std::optional<std::string> Script::on_command(const std::string& name, const sim::Value& value) {
  std::optional<std::string> answer;
  const auto arguments = [&](lua_State* lua) {
    lua::push(lua, name);
    lua::push_value(lua, value, lua::Form::kPublic);
  };
  const auto read = [&](lua_State* lua) {
    const sim::Value result = lua::value_at(lua, lua_gettop(lua), lua::Form::kPublic, "the answer");
    lua::charge(lua, 4 * lua::cost_of_bytes(result.weight()));
    answer = context_->setup.services.to_json(result);
    if (answer->size() <= kMostAnswerBytes) return;
    lua::raise(lua, {"the answer takes ", answer->size(), " bytes, more than ", kMostAnswerBytes});
  };
  if (!context_->call(context_->room_handlers["on_command"], arguments, read)) answer.reset();
  return answer;
}

}  // namespace sidestep::script
