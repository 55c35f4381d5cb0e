#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "config/maps/budget.hpp"

namespace sidestep::config {

class Document;

/// A JSON value, or an XML element or attribute. One that is missing or null is false, has no text
/// and has no children, so lookups can be chained. Its document must outlive it.
class Node {
 public:
  Node() = default;
  Node(const Document* document, std::uint32_t index) : document_{document}, index_{index} {}

  explicit operator bool() const { return document_ != nullptr; }

  /// Its key or tag.
  [[nodiscard]] std::string_view name() const;
  /// A scalar as written, an element's text, or what is between the brackets of a list of numbers.
  [[nodiscard]] std::string_view text() const;
  /// Folded: an element's tag, or a JSON object's "type".
  [[nodiscard]] std::string sort() const;
  [[nodiscard]] Place place() const;
  [[nodiscard]] Place text_place() const;
  [[nodiscard]] bool is_xml() const;
  /// Which of JSON's types it has. Only a plain document has nulls.
  [[nodiscard]] bool is_quoted() const { return opener() == '"'; }
  [[nodiscard]] bool is_list() const { return opener() == '['; }
  [[nodiscard]] bool is_object() const { return opener() == '{'; }
  [[nodiscard]] bool is_null() const { return opener() == 'n'; }

  /// Throws Error, at its place.
  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<const Args&...> problem, const Args&... args) const {
    place().vfail(problem, fmt::make_format_args(args...));
  }

  /// The first child of that name.
  Node operator[](std::string_view key) const;
  [[nodiscard]] Node required(std::string_view key) const;
  [[nodiscard]] std::vector<Node> children() const;
  /// What JSON lists under `key`, and XML as child elements called `tag`.
  [[nodiscard]] std::vector<Node> list(std::string_view key, std::string_view tag) const;

  /// These throw Error for anything but a number in range. Decimals lie within `sim::kMaxPixel`.
  [[nodiscard]] double decimal_or(double fallback) const;
  [[nodiscard]] std::vector<double> decimals() const;
  [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t most) const;
  [[nodiscard]] int int_or(int fallback, int least, int most) const;
  [[nodiscard]] int required_int(std::string_view key, int least, int most) const;

 private:
  [[nodiscard]] char opener() const;
  [[nodiscard]] double to_decimal(std::string_view word) const;

  const Document* document_ = nullptr;
  std::uint32_t index_ = 0;
};

/// An XML or JSON file as one kind of tree, so that a format with both syntaxes needs one reader.
/// Nodes know their place in the file, and tile data stays as text until it is decoded.
class Document {
 public:
  /// What a node costs the budget, with its share of the parser's own memory.
  static constexpr std::size_t kNodeBytes = 64;

  /// A map's file. Tells the syntax by content. Throws Error.
  Document(Source source, Budget& budget);
  /// Plain JSON, from a small file that a person wrote. Every value is a node, nulls and the
  /// numbers in lists too, and a member's place is that of its key. Lists and objects may nest
  /// `deepest` deep. Throws Error.
  explicit Document(Source source, int deepest = 15)
      : source_{std::move(source)}, deepest_plain_{deepest} {
    parse_json(nullptr);
  }
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  [[nodiscard]] Node root() const { return {this, 0}; }

 private:
  friend class Node;
  friend class JsonParser;
  friend class XmlParser;

  /// Part of the source's text or, past the end of that, of `rewritten_`.
  struct Slice {
    std::uint32_t start = 0;
    std::uint32_t size = 0;
  };

  /// A node's descendants follow it, up to `end`.
  struct Entry {
    Slice name;
    Slice text;
    std::uint32_t offset = 0;
    std::uint32_t end = 0;
    char opener = 0;  ///< The first character of a JSON value.
  };

  static Slice slice(std::size_t start, std::size_t size) {
    return {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(size)};
  }
  Slice keep(std::string_view rewritten);
  [[nodiscard]] std::string_view view(Slice part) const;
  /// Adds an entry with no descendants yet.
  Entry& add(Slice name, std::size_t offset);
  void close(Entry& entry) const { entry.end = static_cast<std::uint32_t>(entries_.size()); }

  void parse_json(Budget* budget);
  void parse_xml(Budget& budget);

  Source source_;
  std::string rewritten_;  ///< Strings that had escapes.
  std::deque<Entry> entries_;
  bool is_xml_ = false;
  int deepest_plain_ = 0;
};

/// Rewrites `source` in UTF-8, if it is XML that marks or declares another encoding that pugixml
/// reads. Throws Error.
void convert_xml(Source& source, Budget& budget);

}  // namespace sidestep::config
