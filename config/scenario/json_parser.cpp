#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "config/scenario/json_value.hpp"

namespace sidestep::config {
namespace {

/// Shows how far the parser has read, which the parser itself tells only when it fails.
struct WatchedIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* at = nullptr;
  std::size_t* read = nullptr;

  const char& operator*() const { return *at; }
  WatchedIterator& operator++() {
    ++at;
    ++*read;
    return *this;
  }
  bool operator==(const WatchedIterator& other) const { return at == other.at; }
};

/// Builds a `JsonValue` from the parser's events.
class PlacedTreeBuilder {
 public:
  PlacedTreeBuilder(std::string_view text, const std::string& file)
      : text_{text}, file_{std::make_shared<const std::string>(file)} {}

  JsonValue build() {
    open_.emplace_back();
    nlohmann::json::sax_parse(WatchedIterator{text_.begin(), &read_},
                              WatchedIterator{text_.end(), &read_}, this);
    return std::move(open_.front().items.front());
  }

  bool null() { return add(start_value(JsonValue::Type::kNull)); }
  bool boolean(bool value) { return string(value ? "true" : "false"); }
  bool number_integer(std::int64_t value) { return string(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return string(std::to_string(value)); }
  bool number_float(double, const std::string& text) { return string(text); }
  static bool binary(const nlohmann::json::binary_t&) { return false; }

  bool string(const std::string& text) {
    JsonValue value = start_value(JsonValue::Type::kScalar);
    value.text = text;
    return add(std::move(value));
  }

  bool key(const std::string& name) {
    member_ = start_value(JsonValue::Type::kNull);
    member_->key = name;
    return true;
  }

  bool start_object(std::size_t) { return open(JsonValue::Type::kObject); }
  bool start_array(std::size_t) { return open(JsonValue::Type::kList); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool parse_error(std::size_t read, const std::string&, const nlohmann::json::exception& error) {
    constexpr std::size_t kLongestCause = 200;
    count_lines_to(read - 1);
    // The library starts with an error code, and with the place in its own words.
    const std::string_view what = error.what();
    const std::size_t colon = what.find(": ");
    const std::size_t cause = (colon != std::string_view::npos ? colon : what.find("] ")) + 2;
    throw Error{{*file_, line_, column_},
                "not valid JSON: " + std::string{what.substr(cause, kLongestCause)}};
  }

 private:
  static constexpr std::size_t kDeepest = 16;

  void count_lines_to(std::size_t offset) {
    for (; counted_ < std::min(offset, text_.size()); ++counted_) {
      const bool continues_letter = (text_[counted_] & 0xC0) == 0x80;
      if (text_[counted_] == '\n') {
        ++line_;
        column_ = 1;
      } else if (!continues_letter) {
        ++column_;
      }
    }
  }

  JsonValue start_value(JsonValue::Type type) {
    count_lines_to(text_.find_first_not_of(" \t\r\n,:", std::exchange(last_token_end_, read_)));
    JsonValue value = std::exchange(member_, std::nullopt)
                          .value_or(JsonValue{.file = file_, .line = line_, .column = column_});
    value.type = type;
    return value;
  }

  bool add(JsonValue value) {
    open_.back().items.push_back(std::move(value));
    return true;
  }

  bool open(JsonValue::Type type) {
    open_.push_back(start_value(type));
    if (open_.size() > kDeepest) open_.back().fail("lists and objects are nested too deeply");
    return true;
  }

  bool close() {
    last_token_end_ = read_;
    JsonValue value = std::move(open_.back());
    open_.pop_back();
    return add(std::move(value));
  }

  std::string_view text_;
  std::shared_ptr<const std::string> file_;
  std::vector<JsonValue> open_;      ///< The first holds the whole document.
  std::optional<JsonValue> member_;  ///< A key that is waiting for its value.
  std::size_t read_ = 0;
  std::size_t last_token_end_ = 0;
  std::size_t counted_ = 0;  ///< The offset that `line_` and `column_` stand for.
  int line_ = 1;
  int column_ = 1;
};

}  // namespace

JsonValue parse_json_value(std::string_view text, const std::string& file) {
  return PlacedTreeBuilder{text, file}.build();
}

std::string json_quoted(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace sidestep::config
