#pragma once

#include "script/api/classes.hpp"

// What a predicted script may use, and whose client runs each of its handlers.

namespace sidestep::script::lua {

/// While it lives, `Context::subject` is the player whose client predicts the handlers that are
/// called: the mover, or else whoever set them off. It is null if no client does, and always in a
/// script that is not predicted.
class Subject {
 public:
  /// `other` is the second party, if there is one.
  Subject(Context& context, sim::EntityId mover, const sim::Thing& other = sim::EntityId{});
  ~Subject() { context_->subject = outer_; }
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;

 private:
  Context* context_;
  sim::EntityId outer_;
};

/// How much of a member a predicted script may use.
enum class Access : std::uint8_t {
  kNone,
  kOwn,  ///< It may be used only of the subject, and of what they have spawned.
  kAll,
};

Access predicted_access(Class type, std::string_view member);

[[noreturn]] void reject_in_predicted(lua_State* lua, std::string_view what);
/// Raises an error unless the subject's client knows such members of the entity at index 1.
void check_own(lua_State* lua, std::string_view member);

}  // namespace sidestep::script::lua
