#include "server/cli/bots/lua_pilot.hpp"

#include "script/api/values.hpp"
#include "server/cli/bots/arguments.hpp"
#include "server/cli/bots/state_copies.hpp"
#include "server/scripts/json.hpp"

namespace sidestep::cli::bots {
namespace {

constexpr auto kNoWork = [](lua_State*) {};

std::string string_at(lua_State* lua, int index) { return std::string{text_at(lua, index)}; }

std::string json_at(lua_State* lua, int index) {
  return server::to_json(script::lua::value_at(lua, index, script::lua::Form::kPublic, "it"));
}

/// From what `join` returned, at index 1.
void read_join(lua_State* lua, client::JoinOptions& request) {
  static constexpr std::string_view kKeys[] = {"name",  "world",  "room",   "options",
                                               "match", "create", "private"};
  if (lua_isnil(lua, 1)) return;
  if (!lua_istable(lua, 1)) reject(lua, 1, "it to return a table, such as { name = \"Ada\" }");
  const lua_Integer count = script::lua::push_ordered_keys(lua, 1);
  for (lua_Integer at = 1; at <= count; ++at, lua_pop(lua, 1)) {
    lua_rawgeti(lua, 2, at);
    name_at(lua, 3, "join option", kKeys);
  }
  const auto read = [&](const char* key, auto reader, auto& value) {
    value = script::lua::option_at(lua, 1, key, reader).value_or(value);
  };
  const auto read_unless_flag = [&](const char* key, const char* flag, auto reader,
                                    std::string& value) {
    const std::string given = value;
    read(key, reader, value);
    if (given.empty() || given == value) return;
    raise(lua, {"it asks for ", key, " '", value, "', but ", flag, " asks for '", given, "'"});
  };
  read_unless_flag("world", "--world", string_at, request.world);
  read_unless_flag("room", "--room or --rooms", string_at, request.room);
  read_unless_flag("options", "--options", json_at, request.options);
  read("name", string_at, request.name);
  read("match", json_at, request.match);
  read("create", script::lua::truth_at, request.create);
  read("private", script::lua::truth_at, request.is_private);
}

sim::Value value_in(const v1::Value& value) {
  return protocol::read_value(value).value_or(sim::Value{});
}

/// Such as "score.red".
std::string path_of(const v1::StateChange::Edit& edit) {
  std::string path;
  for (const v1::Value& part : edit.keys()) {
    const sim::Value key = value_in(part);
    if (!path.empty()) path += '.';
    path += key.integer() ? std::to_string(*key.integer()) : key.string() ? *key.string() : "";
  }
  return path;
}

}  // namespace

LuaPilot::~LuaPilot() {
  program_.forget_pilot(serial);
  program_.refill();
  program_.run([&](lua_State* lua) { forget_bot(lua, *this); });
}

void LuaPilot::prepare_join(client::JoinOptions& request) {
  program_.call(*this, Handler::kJoin, kNoWork, [&](lua_State* lua) { read_join(lua, request); });
}

void LuaPilot::take_seat(const client::Seat& seat, client::Session& session) {
  session_ = &session;
  room_name = seat.room;
  world_name = seat.world;
}

void LuaPilot::leave_seat() {
  catch_up();
  heard_.clear();
  session_ = nullptr;
  // Its orders name the old room's places and entities.
  if (std::exchange(in_room_, false)) controls = client::Controls{random.next()};
  program_.refill();
  program_.run([&](lua_State* lua) { forget_entities(lua, *this); });
}

void LuaPilot::hear(std::vector<v1::ServerMessage> messages) {
  std::ranges::move(messages, std::back_inserter(heard_));
}

client::Input LuaPilot::take_turn() {
  catch_up();
  if (session_->self() == nullptr) return {};
  if (controls.take_arrival()) notify(Handler::kArrived, kNoWork);
  notify(Handler::kTick, kNoWork);
  return controls.next(*session_);
}

void LuaPilot::end(const client::Ending& ending) {
  if (session_ != nullptr) catch_up();
  program_.call(
      *this, Handler::kEnd, [&](lua_State* lua) { push_all(lua, ending.code, ending.message); },
      kNoWork);
}

void LuaPilot::catch_up() {
  if (!in_room_ && (!session_->welcomed() || session_->self() == nullptr)) return;
  if (!std::exchange(in_room_, true)) {
    notify(++rooms_entered == 1 ? Handler::kStart : Handler::kMoved, kNoWork);
  }
  for (const v1::ServerMessage& message : std::exchange(heard_, {})) pass_on(message);
}

void LuaPilot::notify(Handler handler, script::lua::StackWork push_arguments) {
  if (!is_leaving) program_.call(*this, handler, push_arguments, kNoWork);
}

void LuaPilot::pass_on(const v1::ServerMessage& message) {
  if (message.has_custom()) {
    notify(Handler::kMessage, [&](lua_State* lua) {
      push(lua, message.custom().name());
      script::lua::push_value(lua, value_in(message.custom().value()), script::lua::Form::kPublic);
    });
  } else if (message.has_chat()) {
    notify(Handler::kChat, [&](lua_State* lua) {
      push_all(lua, message.chat().name(), message.chat().text());
      push_entity(lua, *this, message.chat().entity());
    });
  } else if (message.has_state_change()) {
    pass_on(message.state_change());
  } else if (message.has_hit()) {
    pass_on(message.hit());
  } else if (message.has_refusal()) {
    pass_on(message.refusal());
  }
}

void LuaPilot::pass_on(const v1::StateChange& change) {
  static constexpr std::string_view kScopes[] = {"room", "team", "private"};
  const bool of_entity = change.scope() == v1::StateChange::SCOPE_ENTITY;
  if (!program_.has(Handler::kChange) || (of_entity && !session_->view().find(change.entity()))) {
    return;
  }
  for (const v1::StateChange::Edit& edit : change.edits()) {
    notify(Handler::kChange, [&](lua_State* lua) {
      of_entity ? push_entity(lua, *this, change.entity()) : push(lua, kScopes[change.scope()]);
      push(lua, path_of(edit));
      push_state(lua, value_in(edit.value()));
    });
  }
}

void LuaPilot::pass_on(const v1::Hit& hit) {
  notify(Handler::kHit, [&](lua_State* lua) {
    lua_createtable(lua, 0, 5);
    push_entity(lua, *this, hit.attacker());
    lua_setfield(lua, -2, "attacker");
    push_entity(lua, *this, hit.target());
    lua_setfield(lua, -2, "target");
    set_field(lua, "outcome",
              hit.outcome() == v1::Hit::OUTCOME_BLOCKED  ? "blocked"
              : hit.outcome() == v1::Hit::OUTCOME_DODGED ? "dodged"
                                                         : "landed");
    set_field(lua, "damage", hit.damage());
    set_field(lua, "killed", hit.killed());
  });
}

void LuaPilot::pass_on(const v1::Refusal& refusal) {
  if (program_.has(Handler::kRefusal)) {
    return notify(Handler::kRefusal,
                  [&](lua_State* lua) { push_all(lua, refusal.code(), refusal.message()); });
  }
  program_.warn_once(refusal.code(), concat({"the server refused a bot's message (", refusal.code(),
                                             "): ", refusal.message()}));
}

}  // namespace sidestep::cli::bots
