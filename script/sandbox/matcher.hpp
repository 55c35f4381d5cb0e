#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "script/sandbox/sandbox.hpp"

namespace sidestep::script::lua {

inline constexpr int kMostMatchDepth = 200;

/// Whether "%" and then `name` matches the letter. Only ASCII counts, whatever the locale.
inline bool is_in_named_class(unsigned char letter, unsigned char name) {
  const auto within = [&](char low, char high) { return letter >= low && letter <= high; };
  const bool alphabetic = within('a', 'z') || within('A', 'Z');
  const bool digit = within('0', '9');
  const bool negated = name >= 'A' && name <= 'Z';
  switch (negated ? name - 'A' + 'a' : name) {
    case 'a':
      return alphabetic != negated;
    case 'c':
      return (letter < ' ' || letter == 127) != negated;
    case 'd':
      return digit != negated;
    case 'g':
      return within('!', '~') != negated;
    case 'l':
      return within('a', 'z') != negated;
    case 'p':
      return (within('!', '~') && !alphabetic && !digit) != negated;
    case 's':
      return (letter == ' ' || within('\t', '\r')) != negated;
    case 'u':
      return within('A', 'Z') != negated;
    case 'w':
      return (alphabetic || digit) != negated;
    case 'x':
      return (digit || within('a', 'f') || within('A', 'F')) != negated;
    case 'z':
      return (letter == 0) != negated;
    default:
      return letter == name;
  }
}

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
  End match_at(std::size_t start) {
    capture_count_ = 0;
    const End end = match(start, 0);
    if (end) whole_ = subject_.substr(start, *end - start);
    return end;
  }

  // Of the latest match.
  [[nodiscard]] int capture_count() const { return capture_count_; }
  [[nodiscard]] std::string_view whole() const { return whole_; }

  /// Counts from 0. With no captures, the whole match stands for the first.
  void push_capture(int number) const {
    if (number >= std::max(capture_count_, 1)) {
      raise(lua_, {"invalid capture index %", number + 1, " in replacement string"});
    }
    if (capture_count_ == 0) return push(lua_, whole_);
    const auto [start, size, state] = captures_[number];
    if (state == Capture::State::kOpen) raise(lua_, "unfinished capture");
    if (state == Capture::State::kPosition) {
      push(lua_, start + 1);
    } else {
      push(lua_, subject_.substr(start, size));
    }
  }

  /// Returns how many.
  int push_captures() const {
    const int count = std::max(capture_count_, 1);
    luaL_checkstack(lua_, count, "too many captures");
    for (int number = 0; number < count; ++number) push_capture(number);
    return count;
  }

 private:
  struct Capture {
    enum class State { kOpen, kClosed, kPosition };
    std::size_t start = 0;
    std::size_t size = 0;
    State state = State::kOpen;
  };

  // `at` is a place in the subject, and `item` one in the pattern.
  End match(std::size_t at, std::size_t item) {
    if (++depth_ > kMostMatchDepth) raise(lua_, "pattern too complex");
    sandbox_->charge(1);
    const End end = match_items(at, item);
    --depth_;
    return end;
  }

  End match_items(std::size_t at, std::size_t item) {
    while (item < pattern_.size()) {
      const char first = pattern_[item];
      const char second = pattern_at(item + 1);
      if (first == '(') return open_capture(at, item + 1);
      if (first == ')') return close_capture(at, item + 1);
      if (first == '$' && item + 1 == pattern_.size())
        return at == subject_.size() ? End{at} : End{};
      if (first == '%' && (second == 'b' || second == 'f' || (second >= '0' && second <= '9'))) {
        const End end = match_escape(at, item);
        if (!end) return {};
        at = *end;
        continue;
      }
      const std::size_t item_end = end_of_class(item);
      const char suffix = pattern_at(item_end);
      const bool may_be_absent = suffix == '*' || suffix == '-' || suffix == '?';
      if (!is_in_class(at, item, item_end)) {
        if (!may_be_absent) return {};
        item = item_end + 1;
      } else if (may_be_absent || suffix == '+') {
        return match_repeated(at, item, item_end);
      } else {
        ++at;
        item = item_end;
      }
    }
    return at;
  }

  // The letter at `at` is known to be in the class.
  End match_repeated(std::size_t at, std::size_t item, std::size_t item_end) {
    const char suffix = pattern_[item_end];
    if (suffix == '-') {
      for (;; ++at) {
        if (const End end = match(at, item_end + 1)) return end;
        if (!is_in_class(at, item, item_end)) return {};
      }
    }
    const std::size_t least = suffix == '+' ? at + 1 : at;
    std::size_t most = at + 1;
    while (suffix != '?' && is_in_class(most, item, item_end)) ++most;
    for (;; --most) {
      if (const End end = match(most, item_end + 1)) return end;
      if (most == least) return {};
    }
  }

  End match_escape(std::size_t at, std::size_t& item) {
    const char name = pattern_[item + 1];
    item += 2;
    if (name == 'b') {
      if (item + 2 > pattern_.size()) raise(lua_, "malformed pattern (missing arguments to '%b')");
      item += 2;
      return match_balanced(at, pattern_[item - 2], pattern_[item - 1]);
    }
    if (name != 'f') return match_again(at, name - '1');
    if (pattern_at(item) != '[') raise(lua_, "missing '[' after '%f' in pattern");
    const std::size_t set = item;
    item = end_of_class(set);
    const bool is_frontier = !is_in_set(at == 0 ? '\0' : subject_[at - 1], set, item) &&
                             is_in_set(at == subject_.size() ? '\0' : subject_[at], set, item);
    return is_frontier ? End{at} : End{};
  }

  End open_capture(std::size_t at, std::size_t item) {
    if (capture_count_ == std::ssize(captures_)) raise(lua_, "too many captures");
    const bool is_position = pattern_at(item) == ')';
    captures_[capture_count_++] = {at, 0,
                                   is_position ? Capture::State::kPosition : Capture::State::kOpen};
    const End end = match(at, is_position ? item + 1 : item);
    if (!end) --capture_count_;
    return end;
  }

  End close_capture(std::size_t at, std::size_t item) {
    int number = capture_count_ - 1;
    while (number >= 0 && captures_[number].state != Capture::State::kOpen) --number;
    if (number < 0) raise(lua_, "invalid pattern capture");
    Capture& capture = captures_[number];
    capture = {capture.start, at - capture.start, Capture::State::kClosed};
    const End end = match(at, item);
    if (!end) capture.state = Capture::State::kOpen;
    return end;
  }

  End match_balanced(std::size_t at, char open, char close) {
    if (at >= subject_.size() || subject_[at] != open) return {};
    for (int unclosed = 1; ++at < subject_.size();) {
      sandbox_->charge(1);
      if (subject_[at] == close) {
        if (--unclosed == 0) return at + 1;
      } else if (subject_[at] == open) {
        ++unclosed;
      }
    }
    return {};
  }

  End match_again(std::size_t at, int capture) {
    if (capture < 0 || capture >= capture_count_ ||
        captures_[capture].state == Capture::State::kOpen) {
      raise(lua_, {"invalid capture index %", capture + 1, " in pattern"});
    }
    const auto [start, size, state] = captures_[capture];
    sandbox_->charge(1 + cost_of_bytes(size));
    const bool same = state == Capture::State::kClosed &&
                      subject_.substr(at, size) == subject_.substr(start, size);
    return same ? End{at + size} : End{};
  }

  [[nodiscard]] std::size_t end_of_class(std::size_t item) const {
    if (pattern_[item] == '%') {
      if (item + 1 == pattern_.size()) raise(lua_, "malformed pattern (ends with '%')");
      return item + 2;
    }
    if (pattern_[item] != '[') return item + 1;
    // The first member may be a ']'.
    std::size_t end = pattern_at(item + 1) == '^' ? item + 2 : item + 1;
    do {
      if (end >= pattern_.size()) raise(lua_, "malformed pattern (missing ']')");
      end += pattern_[end] == '%' ? 2 : 1;
    } while (pattern_at(end) != ']');
    sandbox_->charge(cost_of_bytes(end - item));
    return end + 1;
  }

  [[nodiscard]] bool is_in_class(std::size_t at, std::size_t item, std::size_t item_end) const {
    sandbox_->charge(1);
    if (at >= subject_.size()) return false;
    switch (pattern_[item]) {
      case '.':
        return true;
      case '%':
        return is_in_named_class(subject_[at], pattern_[item + 1]);
      case '[':
        return is_in_set(subject_[at], item, item_end);
      default:
        return pattern_[item] == subject_[at];
    }
  }

  [[nodiscard]] bool is_in_set(unsigned char letter, std::size_t item, std::size_t item_end) const {
    sandbox_->charge(1 + static_cast<std::int64_t>(item_end - item) / 4);
    const bool negated = pattern_[item + 1] == '^';
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(pattern_[at]); };
    for (std::size_t at = item + (negated ? 2 : 1), end = item_end - 1; at < end; ++at) {
      if (byte(at) == '%') {
        if (is_in_named_class(letter, byte(++at))) return !negated;
      } else if (byte(at + 1) == '-' && at + 2 < end) {
        if (letter >= byte(at) && letter <= byte(at + 2)) return !negated;
        at += 2;
      } else if (byte(at) == letter) {
        return !negated;
      }
    }
    return negated;
  }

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
