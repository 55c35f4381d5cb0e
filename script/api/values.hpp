#pragma once

#include <optional>
#include <string>

#include "script/api/classes.hpp"

// Between Lua's values and the world's.

namespace sidestep::script::lua {

enum class Form {
  kSaved,   ///< Stays on the server. It may hold any bytes, entities, and parts of the map.
  kPublic,  ///< To or from the outside. Text is UTF-8, and an entity turns into its id.
};

// The world has no values for entities, tiles and the like, so in saved data each is a string: a
// mark, and then its handle's numbers. A script's own string that starts with the mark has it
// doubled.

/// As keys, things come after the first of these and before the second, and nothing else does.
inline constexpr std::string_view kBeforeSavedThings = "\1/";
inline constexpr std::string_view kAfterSavedThings = "\1:";

std::string saved_thing(const Handle& handle);
/// Nothing unless it is a thing that this game could have.
std::optional<Handle> thing_in(const sim::Game& game, std::string_view saved);

std::string saved_text(std::string_view text);
/// For what is no thing.
std::string_view text_in(std::string_view saved);

/// Pushes a copy, and charges for it.
void push_value(lua_State* lua, const sim::Value& value, Form form);
void push_table(lua_State* lua, const sim::Table& table, Form form);
void push_key(lua_State* lua, const sim::Key& key, Form form);

class OpenTable;

/// Copies one of Lua's values out, and charges for it. It runs none of the script's code.
class ValueReader {
 public:
  /// The value is to go inside `outer_depth` tables, which count towards `most_depth`.
  ValueReader(lua_State* lua, Form form, int most_depth, int outer_depth = 0);

  /// The value is whole only if it is not too large, and has no problem.
  sim::Value read(int index);

  /// It gives up once what it has read weighs more than limits.script_data_bytes.
  [[nodiscard]] bool is_too_large() const { return weight_left_ < 0; }
  /// Empty, or such as ".bag[2] is a function".
  [[nodiscard]] const std::string& problem() const { return problem_; }
  /// Sorted: the tables of saved data that it met, and in the saved form did not need to enter.
  [[nodiscard]] const std::vector<const OpenTable*>& open_tables() const { return open_tables_; }

 private:
  sim::Value read_value(int index);
  sim::Value read_text(std::string_view text);
  sim::Value read_handle(const Handle& handle);
  sim::Value read_table(int index);
  sim::Value read_open_table(const OpenTable& open);
  sim::Value read_saved(const sim::Value& saved);
  template <class Read>
  void read_entry(const sim::Value& name, Read read, std::vector<sim::Table::Entry>& entries);
  sim::Value table_of(std::vector<sim::Table::Entry> entries);
  [[nodiscard]] bool admits_depth(int depth);
  sim::Value leave_out(std::string_view why);

  lua_State* lua_;
  Form form_;
  int most_depth_;
  int outer_depth_;
  std::int64_t weight_left_;
  std::int64_t weight_shared_ = 0;  ///< Of what it has read, this much was not copied.
  std::int64_t tables_read_ = 0;
  std::vector<const void*> tables_;    ///< Those that are being read, outermost first.
  std::vector<const sim::Key*> path_;  ///< The keys that lead to the value that is being read.
  std::vector<const OpenTable*> open_tables_;
  std::string problem_;
};

/// Copies an argument, and charges for it. Raises an error, which calls it `name`, unless all of it
/// is plain data.
sim::Value value_at(lua_State* lua, int index, Form form, std::string_view name,
                    int most_depth = sim::kMaxValueDepth);

}  // namespace sidestep::script::lua
