#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/error.hpp"

namespace sidestep::config {

/// A JSON value that knows where in its file it stands. Every reader throws Error, with that
/// place, if the value is not what was asked for.
struct JsonValue {
  enum class Type : std::uint8_t { kNull, kScalar, kList, kObject };

  Type type = Type::kNull;
  std::string text;  ///< A string, or a number or boolean as it was written.
  std::vector<JsonValue> items;
  std::string key;  ///< If it is a member of an object, in which case its place is the key's.
  std::shared_ptr<const std::string> file;
  int line = 0;
  int column = 0;

  [[nodiscard]] SourcePosition where() const { return {*file, line, column}; }
  [[noreturn]] void fail(const std::string& problem) const;

  /// Quotes make no difference to these three, nor letter case to a boolean.
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] double number(double least, double most) const;
  [[nodiscard]] int integer(int least, int most) const;

  [[nodiscard]] const std::string& string() const;
  /// Which of `words` it is, in any letter case.
  [[nodiscard]] std::size_t one_of(std::span<const std::string_view> words) const;
  [[nodiscard]] std::size_t one_of(std::initializer_list<std::string_view> words) const {
    return one_of(std::span{words});
  }

  [[nodiscard]] const std::vector<JsonValue>& list() const;
  /// A list of exactly two.
  [[nodiscard]] const std::vector<JsonValue>& pair() const;
  /// The members of an object whose keys are the user's own.
  [[nodiscard]] const std::vector<JsonValue>& members() const;

  /// It must be an object with none but these keys, in any letter case, and none twice.
  void allow_keys(const std::vector<std::string_view>& keys) const;
  /// Null if the member is missing or null.
  [[nodiscard]] const JsonValue* find(std::string_view name) const;
  [[nodiscard]] const JsonValue& need(std::string_view name) const;
};

/// `file` is only for errors.
JsonValue parse_json_value(std::string_view text, const std::string& file);

/// `text` as a JSON string.
std::string json_quoted(const std::string& text);

}  // namespace sidestep::config
