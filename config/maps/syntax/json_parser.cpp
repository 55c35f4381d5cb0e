// A general JSON library takes 16 bytes and a call for each tile, and forgets where values were.

#include <charconv>

#include "config/files/unicode.hpp"
#include "config/maps/syntax/document.hpp"

namespace sidestep::config {

class JsonParser {
 public:
  /// With no budget, the document is a plain one.
  JsonParser(Document& document, Budget* budget)
      : document_{document}, budget_{budget}, text_{document.source_.text} {}

  void parse() {
    if (budget_ && peek() != '{') fail("XML or a JSON object");
    value({}, 0, false);
    peek();
    if (at_ < text_.size()) fail("the end of the file");
  }

 private:
  using Slice = Document::Slice;

  [[nodiscard]] Place here() const { return {&document_.source_, at_}; }

  [[noreturn]] void fail(const std::string& expected) const {
    refuse(expected_but(expected, std::string_view{text_}.substr(at_)));
  }

  [[noreturn]] void refuse(const std::string& problem) const {
    here().fail("{} JSON: {}", budget_ ? "broken" : "not valid", problem);
  }

  void check_nesting(int depth) const {
    if (budget_) return budget_->check_nesting(depth, here());
    if (depth <= document_.deepest_plain_) return;
    here().fail("lists and objects are nested too deeply; the limit is {}",
                document_.deepest_plain_);
  }

  /// The next character that is not white space or in a comment; 0 at the end.
  char peek() {
    if (is_blank(text_[at_]) || text_[at_] == '/') at_ = skip_blanks_and_comments(text_, at_);
    return text_[at_];
  }

  bool take(char wanted) {
    if (peek() != wanted) return false;
    ++at_;
    return true;
  }

  /// Its place is `offset`, if that is given.
  void value(Slice name, int depth, bool in_array, std::size_t offset = 0) {
    const char first = peek();
    const bool is_null = first == 'n' && text_.compare(at_, 4, "null") == 0;
    const bool is_kept = keeping_ && !(is_null && budget_);
    if (is_kept && budget_) budget_->spend(Document::kNodeBytes, here());
    Document::Entry unkept;
    Document::Entry& entry = is_kept ? document_.add(name, offset > 0 ? offset : at_) : unkept;
    entry.opener = first;
    if (is_null) {
      at_ += 4;
    } else if (first == '{') {
      object(depth + 1);
    } else if (first == '[') {
      // A map's named list adds no depth, so that groups nest as deep as they may in XML.
      entry.text = array(in_array || !budget_ ? depth + 1 : depth);
    } else {
      entry.text = first == '"' ? string() : literal();
    }
    document_.close(entry);
  }

  void object(int depth) {
    check_nesting(depth);
    ++at_;
    if (take('}')) return;
    do {
      if (peek() != '"') fail("a name in double quotes");
      const std::size_t name_at = at_;
      const Slice name = string();
      if (!take(':')) fail("':'");
      // Most of an LDtk file is these two lists, which only say what to draw.
      const std::string_view key = document_.view(name);
      const bool was_keeping = keeping_;
      if (budget_ && (key == "autoLayerTiles" || key == "gridTiles")) keeping_ = false;
      value(name, depth, false, budget_ ? 0 : name_at);
      keeping_ = was_keeping;
    } while (take(','));
    if (!take('}')) fail("',' or '}'");
  }

  /// Returns the text of a map's list of numbers. The items of any other list become nodes.
  Slice array(int depth) {
    check_nesting(depth);
    const std::size_t start = ++at_;
    if (take(']')) return {};
    if (budget_) {
      std::size_t end = at_;
      while (is_in_number(text_[end]) || text_[end] == ',' || is_blank(text_[end])) ++end;
      if (text_[end] == ']') {
        at_ = end + 1;
        return Document::slice(start, end - start);
      }
      if (end == text_.size()) at_ = end;
    }
    do {
      value({}, depth, true);
    } while (take(','));
    if (!take(']')) fail("',' or ']'");
    return {};
  }

  static bool is_in_number(char c) {
    return is_decimal_digit(c) || c == '-' || c == '.' || c == '+' || c == 'e' || c == 'E';
  }

  Slice literal() {
    std::size_t end = at_;
    while (is_in_number(text_[end]) || (text_[end] >= 'a' && text_[end] <= 'z')) ++end;
    const Slice word = Document::slice(at_, end - at_);
    const std::string_view written = document_.view(word);
    double ignored = 0;
    const auto [stop, failure] = std::from_chars(written.begin(), written.end(), ignored);
    const bool is_number =
        !written.empty() && is_decimal_digit(written.back()) && stop == written.end();
    if (!is_number && written != "true" && written != "false") fail("a value");
    // In a map, a number out of range is a fault only if something reads it.
    if (!budget_ && failure == std::errc::result_out_of_range) refuse("number overflow");
    at_ = end;
    return word;
  }

  Slice string() {
    const std::size_t start = ++at_;
    skip_plain_text();
    if (text_[at_] == '"') return Document::slice(start, at_++ - start);
    std::string unescaped = text_.substr(start, at_ - start);
    while (text_[at_] == '\\') {
      ++at_;
      escape(unescaped);
      const std::size_t plain = at_;
      skip_plain_text();
      unescaped.append(text_, plain, at_ - plain);
    }
    ++at_;
    return document_.keep(unescaped);
  }

  void skip_plain_text() {
    while (at_ < text_.size() && text_[at_] != '"' && text_[at_] != '\\') ++at_;
    if (at_ == text_.size()) fail("a closing '\"'");
  }

  void escape(std::string& unescaped) {
    constexpr std::string_view kWritten = "\"\\/bfnrt";
    constexpr std::string_view kMeant = "\"\\/\b\f\n\r\t";
    if (const std::size_t which = kWritten.find(text_[at_]); which != std::string_view::npos) {
      unescaped += kMeant[which];
      ++at_;
      return;
    }
    char32_t code = code_unit();
    if (code >> 10 == 0xD800 >> 10 && text_.compare(at_, 2, "\\u") == 0) {
      ++at_;
      code = 0x10000 + ((code & 0x3FF) << 10 | (code_unit() & 0x3FF));
    }
    append_code_point(unescaped, code);
  }

  char32_t code_unit() {
    const std::string_view written = std::string_view{text_}.substr(at_, 5);
    std::uint16_t unit = 0;
    if (written.size() < 5 || written[0] != 'u' ||
        std::from_chars(written.begin() + 1, written.end(), unit, 16).ptr != written.end()) {
      fail(R"(an escape after '\' (a backslash itself is written '\\'))");
    }
    at_ += 5;
    return unit;
  }

  Document& document_;
  Budget* budget_;
  const std::string& text_;
  std::size_t at_ = 0;
  bool keeping_ = true;
};

void Document::parse_json(Budget* budget) { JsonParser{*this, budget}.parse(); }

}  // namespace sidestep::config
