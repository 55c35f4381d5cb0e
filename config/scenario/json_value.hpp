#pragma once

#include <array>
#include <optional>
#include <span>

#include "config/maps/syntax/document.hpp"

namespace sidestep::config {

/// A node of a plain JSON document, with the checks that a scenario needs. Every reader throws
/// Error, with the node's place, if the value is not what was asked for.
class JsonValue : public Node {
 public:
  explicit JsonValue(const Node& node) : Node{node} {}

  /// Quotes make no difference to these three, nor letter case to a boolean.
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] double number(double least, double most) const;
  [[nodiscard]] int whole_number(int least, int most) const;

  [[nodiscard]] std::string string() const;
  /// Which of `words` it is, in any letter case.
  [[nodiscard]] std::size_t one_of(std::span<const std::string_view> words) const;

  [[nodiscard]] std::vector<JsonValue> items() const;
  /// A list of exactly two.
  [[nodiscard]] std::array<JsonValue, 2> pair() const;
  /// The members of an object whose keys are the user's own.
  [[nodiscard]] std::vector<JsonValue> members() const;

  /// It must be an object with none but these keys, in any letter case, and none twice.
  void allow_keys(const std::vector<std::string_view>& keys) const;
  /// Nothing if the member is missing or null.
  [[nodiscard]] std::optional<JsonValue> find(std::string_view key) const;
  [[nodiscard]] JsonValue need(std::string_view key) const;
};

}  // namespace sidestep::config
