#include <charconv>

#include "config/data/data_file.hpp"
#include "config/files/words.hpp"
#include "config/maps/syntax/document.hpp"

namespace sidestep::config {
namespace {

sim::Value json_scalar(const Node& node) {
  const std::string_view text = node.text();
  if (node.is_quoted()) return std::string{text};
  if (text == "true" || text == "false") return text == "true";
  if (text.find_first_of(".eE") != text.npos)
    return sim::Real::from(parse_decimal(text).value_or(0));
  std::int64_t whole = 0;
  if (std::from_chars(text.begin(), text.end(), whole).ec != std::errc{}) {
    node.fail("{} does not fit a whole number of 64 bits; put it in quotes", quote(text));
  }
  return whole;
}

struct JsonDataReader {
  sim::Value read(const Node& node) {
    count_data_value(count, file);
    // In a list it would be a hole, at which `ipairs` stops without a word.
    if (node.is_null()) node.fail("only a member of an object may be null; use false");
    if (node.is_list()) return read_list(node);
    return node.is_object() ? read_object(node) : json_scalar(node);
  }

  sim::Value read_list(const Node& node) {
    sim::Table list;
    std::int64_t place = 0;
    for (const Node& item : node.children()) list.set(++place, read(item));
    if (list.empty()) list.mark_as_list();
    return list;
  }

  sim::Value read_object(const Node& node) {
    sim::Table table;
    for (const Node& member : node.children()) {
      if (!table.get(member.name()).is_nil())
        member.fail("{} is given twice", quote(member.name()));
      if (!member.is_null()) table.set(member.name(), read(member));
    }
    return table;
  }

  std::string file;
  int count = 0;
};

}  // namespace

sim::Value parse_json_data(std::string text, const std::string& file) {
  const Document document{Source{file, std::move(text)}, sim::kMaxValueDepth};
  return JsonDataReader{file}.read(document.root());
}

}  // namespace sidestep::config
