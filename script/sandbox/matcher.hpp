#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "script/sandbox/sandbox.hpp"

namespace sidestep::script::lua {

/// Lua's patterns, with every step charged to the budget. Lua's own matcher cannot be interrupted,
/// and a short pattern can keep it busy for years.
class Matcher {
 public:
  /// Where a match ends, if there is one.
  using End = std::optional<std::size_t>;

  /// The texts must outlive it. A leading '^' is the caller's business.
  Matcher(lua_State* lua, std::string_view subject, std::string_view pattern)
      : lua_{lua}, sandbox_{&Sandbox::of(lua)}, subject_{subject}, pattern_{pattern} {}

  /// Raises a Lua error if the pattern is malformed.
  End match_at(std::size_t start);

  // Of the latest match.
  [[nodiscard]] int capture_count() const { return capture_count_; }
  [[nodiscard]] std::string_view whole() const { return whole_; }
  /// Counts from 0. With no captures, the whole match stands for the first.
  void push_capture(int number) const;
  /// Returns how many.
  int push_captures() const;

 private:
  struct Capture {
    enum class State { kOpen, kClosed, kPosition };
    std::size_t start = 0;
    std::size_t size = 0;
    State state = State::kOpen;
  };

  // `at` is a place in the subject, and `item` one in the pattern.
  End match(std::size_t at, std::size_t item);
  End match_items(std::size_t at, std::size_t item);
  End match_repeated(std::size_t at, std::size_t item, std::size_t item_end);
  End match_escape(std::size_t at, std::size_t& item);
  End open_capture(std::size_t at, std::size_t item);
  End close_capture(std::size_t at, std::size_t item);
  End match_balanced(std::size_t at, char open, char close);
  End match_again(std::size_t at, int capture);

  [[nodiscard]] std::size_t end_of_class(std::size_t item) const;
  [[nodiscard]] bool is_in_class(std::size_t at, std::size_t item, std::size_t item_end) const;
  [[nodiscard]] bool is_in_set(unsigned char letter, std::size_t item, std::size_t item_end) const;
  [[nodiscard]] char pattern_at(std::size_t item) const {
    return item < pattern_.size() ? pattern_[item] : '\0';
  }

  lua_State* lua_;
  Sandbox* sandbox_;
  std::string_view subject_;
  std::string_view pattern_;
  std::string_view whole_;
  std::array<Capture, 32> captures_;
  int capture_count_ = 0;
  int depth_ = 0;
};

}  // namespace sidestep::script::lua
