#pragma once

#include <string>

#include "server/scripts/api/context.hpp"

// Between Lua's values and the world's.

namespace sidestep::server::lua {

enum class Form {
  kSaved,   ///< Stays on the server. It may hold any bytes, entities, and parts of the map.
  kPublic,  ///< To or from the outside. Text is UTF-8, and an entity turns into its id.
};

/// Pushes a copy, and charges for it.
void push_value(lua_State* lua, const sim::Value& value, Form form);
void push_table(lua_State* lua, const sim::Table& table, Form form);

/// Copies Lua's values out. It runs none of the script's code, and raises no error.
class ValueReader {
 public:
  /// It gives up once all that it has read weighs more than `most_weight`.
  ValueReader(lua_State* lua, Form form, std::int64_t most_weight, int most_depth)
      : lua_{lua}, form_{form}, weight_left_{most_weight}, most_depth_{most_depth} {}

  /// Leaves out whatever is not plain data.
  sim::Value read(int index);

  [[nodiscard]] std::int64_t weight_left() const { return weight_left_; }
  /// Of the latest `read`: empty, or such as ".bag[2] is a function".
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  sim::Value read_value(int index);
  sim::Value read_text(int index);
  sim::Value read_handle(int index);
  sim::Value read_table(int index);
  sim::Value leave_out(std::string_view why);

  lua_State* lua_;
  Form form_;
  std::int64_t weight_left_;
  int most_depth_;
  std::vector<const void*> tables_;    ///< Those that are being read, outermost first.
  std::vector<const sim::Key*> path_;  ///< The keys that lead to the value that is being read.
  std::string problem_;
};

/// Copies an argument, and charges for it. Raises an error, which calls it `name`, unless all of it
/// is plain data.
sim::Value value_at(lua_State* lua, int index, Form form, std::string_view name,
                    int most_depth = sim::kMaxValueDepth);

}  // namespace sidestep::server::lua
