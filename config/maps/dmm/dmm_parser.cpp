#include "config/maps/dmm/dmm_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "config/files/unicode.hpp"
#include "sim/core/position.hpp"

namespace sidestep::config {
namespace {

class DmmParser {
 public:
  DmmParser(const Source& source, Budget& budget)
      : source_{source}, text_{source.text}, budget_{budget} {}

  Dmm parse() && {
    for (peek(); at_ < text_.size(); peek()) {
      if (peek() == '"') {
        read_entry();
      } else if (peek() == '(') {
        read_block();
      } else {
        fail("a \"key\" or a block's (x,y,z)");
      }
    }
    if (dmm_.blocks.empty())
      here().fail("the file has no block of rows, such as (1,1,1) = {{\"...\"}}");
    return std::move(dmm_);
  }

 private:
  [[nodiscard]] Place here() const { return {&source_, at_}; }
  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }

  [[noreturn]] void fail(const std::string& expected) const {
    here().fail("broken DMM: {}", expected_but(expected, rest()));
  }

  /// The next character that is not white space or in a comment; 0 at the end.
  char peek() {
    while ((at_ = skip_blanks_and_comments(text_, at_)) < text_.size()) {
      if (!rest().starts_with("/*")) return text_[at_];
      at_ += 2;
      read_until("*/");
    }
    return 0;
  }

  bool take(std::string_view token) {
    peek();
    if (!rest().starts_with(token)) return false;
    at_ += token.size();
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) fail(quote(token));
  }

  /// Passes `end` too, but does not return it.
  std::string_view read_until(std::string_view end) {
    const std::size_t size = rest().find(end);
    if (size == std::string_view::npos)
      here().fail("broken DMM: this is never closed by {}", quote(end));
    const std::string_view passed = rest().substr(0, size);
    at_ += size + end.size();
    return passed;
  }

  std::string_view read_word(const std::string& what) {
    peek();
    const std::string_view word = rest().substr(0, rest().find_first_of(" \t\n,;=(){}\""));
    if (word.empty()) fail(what);
    at_ += word.size();
    return word;
  }

  void read_entry() {
    const Place where = here();
    expect("\"");
    const std::string_view key = read_until("\"");
    if (keys_.empty()) key_size_ = key.size();
    if (key.empty() || key.size() != key_size_) {
      where.fail("the key {} should have {} letters, as all keys must", quote(key),
                 std::max<std::size_t>(key_size_, 1));
    }
    if (!keys_.emplace(key, static_cast<std::uint32_t>(dmm_.dictionary.size())).second) {
      where.fail("the key {} is defined twice", quote(key));
    }
    budget_.spend(256, where);
    expect("=");
    expect("(");
    DmmEntry& entry = dmm_.dictionary.emplace_back();
    while (!take(")")) {
      entry.push_back(read_atom());
      if (peek() != ')' && !take(",")) fail("',' or ')'");
    }
  }

  DmmAtom read_atom() {
    if (peek() != '/') fail("a type path such as /turf");
    budget_.spend(192, here());
    DmmAtom atom{here(), read_word("a type path")};
    if (!take("{")) return atom;
    while (!take("}")) {
      const Place where = here();
      const std::string name{read_word("a variable's name or '}'")};
      budget_.spend(256 + 2 * name.size(), where);
      expect("=");
      const bool is_text = peek() == '"';
      atom.variables[fold(name)] = {read_value(), where, name, is_text};
      take(";");
    }
    return atom;
  }

  /// Up to the ';' or '}' that ends it, which is none of those inside its strings and brackets.
  std::string_view read_value() {
    peek();
    const std::size_t start = at_;
    std::size_t end = at_;
    for (int depth = 0; depth > 0 || (peek() != ';' && peek() != '}'); end = at_) {
      const char c = peek();
      if (at_ == text_.size()) fail("the end of a value");
      if (take("{\"")) {
        skip_string("\"}");
      } else if (c == '"' || c == '\'') {
        skip_string(text_.substr(at_++, 1));
      } else {
        if (c == '(' || c == '{') budget_.check_nesting(++depth, here());
        if ((c == ')' || c == '}') && --depth < 0) fail("';' or '}'");
        ++at_;
      }
    }
    const std::string_view value = text_.substr(start, end - start);
    const bool is_string = value.size() >= 2 && value.front() == '"' && value.back() == '"';
    return is_string ? value.substr(1, value.size() - 2) : value;
  }

  void skip_string(std::string_view end) {
    const Place start = here();
    while (!rest().starts_with(end)) {
      if (rest().size() < 2) start.fail("broken DMM: this string is never closed");
      at_ += text_[at_] == '\\' ? 2 : 1;
    }
    at_ += end.size();
  }

  int read_coordinate(std::string_view then) {
    peek();
    int value = 0;
    const char* end = std::from_chars(rest().begin(), rest().end(), value).ptr;
    if (value < 1 || value > sim::kMaxPixel) {
      fail(fmt::format("a coordinate within the limits of 1 and {}", sim::kMaxPixel));
    }
    at_ = end - text_.begin();
    expect(then);
    return value;
  }

  void read_block() {
    DmmBlock block{here()};
    budget_.spend(256, block.where);
    expect("(");
    block.x = read_coordinate(",");
    block.y = read_coordinate(",");
    block.z = read_coordinate(")");
    expect("=");
    expect("{\"");
    if (keys_.empty()) block.where.fail("this block comes before any key is defined");
    std::string_view rows = read_until("\"}");
    while (!rows.empty()) {
      const std::string_view line = rows.substr(0, rows.find('\n'));
      rows.remove_prefix(std::min(line.size() + 1, rows.size()));
      if (const std::string_view row = trim(line); !row.empty()) read_row(block, row);
    }
    if (block.rows == 0) block.where.fail("this block has no rows");
    dmm_.blocks.push_back(std::move(block));
  }

  void read_row(DmmBlock& block, std::string_view row) {
    const Place where{&source_, static_cast<std::size_t>(row.begin() - text_.begin())};
    if (block.rows++ == 0)
      block.columns = static_cast<int>((row.size() + key_size_ - 1) / key_size_);
    if (row.size() != block.columns * key_size_) {
      where.fail("this row has {} letters, but {} keys of {} make {}", row.size(), block.columns,
                 key_size_, block.columns * key_size_);
    }
    budget_.check_cells(block.columns, block.rows, where);
    budget_.spend(std::size_t{4} * block.columns, where);
    for (std::size_t at = 0; at < row.size(); at += key_size_) {
      const std::string_view key = row.substr(at, key_size_);
      if (key != last_key_.first) {
        const auto found = keys_.find(key);
        if (found == keys_.end()) where.after(at).fail("the key {} is not defined", quote(key));
        last_key_ = *found;
      }
      block.entries.push_back(last_key_.second);
    }
  }

  const Source& source_;
  std::string_view text_;
  Budget& budget_;
  std::size_t at_ = 0;
  Dmm dmm_;
  std::size_t key_size_ = 0;
  std::unordered_map<std::string_view, std::uint32_t> keys_;
  std::pair<std::string_view, std::uint32_t> last_key_;
};

}  // namespace

Dmm parse_dmm(const Source& source, Budget& budget) { return DmmParser{source, budget}.parse(); }

}  // namespace sidestep::config
