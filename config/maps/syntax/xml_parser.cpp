#include <algorithm>
#include <pugixml.hpp>
#include <sstream>
#include <utility>

#include "config/files/words.hpp"
#include "config/maps/syntax/document.hpp"

namespace sidestep::config {
namespace {

/// Turns `<tile gid="7"/>` into `7,` among spaces, so that nothing after it moves.
void rewrite_as_csv(char* first, char* last) {
  const std::string_view tag{first, last};
  std::string id = tag[1] == '/' ? "" : "0,";
  if (const std::size_t name = tag.find("gid"); name != std::string_view::npos) {
    const auto is_quote = [](char c) { return c == '"' || c == '\''; };
    char* const open = std::find_if(first + name, last, is_quote);
    char* const shut = open == last ? last : std::find_if(open + 1, last, is_quote);
    if (shut == last) return;
    id.assign(open + 1, shut) += ',';
  }
  std::replace_if(first, last, [](char c) { return c != '\n'; }, ' ');
  std::ranges::copy(id, first);
}

/// Tiled's oldest encoding has an element for each cell, and a tree of those would take a hundred
/// bytes a cell. So they are rewritten as the CSV that they stand for.
void flatten_tile_elements(std::string& text) {
  for (std::size_t at = text.find("<data"); at != std::string::npos; at = text.find("<data", at)) {
    while ((at = text.find('<', at + 1)) != std::string::npos) {
      const std::string_view rest = std::string_view{text}.substr(at);
      const std::string_view name = rest.substr(rest.starts_with("</") ? 2 : 1);
      const bool is_comment = name.starts_with("!--");
      const bool is_tile = name.size() > 4 && name.starts_with("tile") &&
                           (name[4] == '/' || name[4] == '>' || is_blank(name[4]));
      if (!is_tile && !is_comment && !name.starts_with("chunk")) break;
      const std::size_t end = is_comment ? rest.find("-->") : rest.find('>');
      if (end == std::string_view::npos) return;
      if (is_tile) rewrite_as_csv(&text[at], &text[at + end + 1]);
      at += end;
    }
  }
}

void pay_for_tree(const Source& source, Budget& budget) {
  std::size_t nodes = 0;
  // Each tag may have a node of text before it.
  for (const char c : source.text) nodes += (c == '<' ? 2 : 0) + (c == '=' ? 1 : 0);
  budget.spend(nodes * Document::kNodeBytes + source.text.size() / 2, {&source});
}

}  // namespace

void convert_xml(Source& source, Budget& budget) {
  pay_for_tree(source, budget);
  pugi::xml_document tree;
  // All that is between the tags is kept, so that lines keep their numbers.
  const pugi::xml_parse_result result =
      tree.load_buffer(source.text.data(), source.text.size(),
                       pugi::parse_full | pugi::parse_ws_pcdata | pugi::parse_fragment);
  std::ostringstream text;
  tree.save(text, "", pugi::format_raw | pugi::format_no_declaration, pugi::encoding_utf8);
  if (result.encoding == pugi::encoding_utf8 || !trim(text.view()).starts_with('<')) return;
  source.text = std::move(text).str();
  if (result) return;
  // The tree holds what came before the fault.
  SourcePosition{source.path.string(), Place{&source, source.text.size()}.position().line}.fail(
      "broken XML: {}", result.description());
}

/// pugixml skips a DOCTYPE, so it fetches nothing and expands no entity but XML's own five.
class XmlParser {
 public:
  XmlParser(Document& document, Budget& budget) : document_{document}, budget_{budget} {}

  void parse() {
    std::string& text = document_.source_.text;
    flatten_tile_elements(text);
    pay_for_tree(document_.source_, budget_);

    scratch_ = text;
    pugi::xml_document tree;
    // The terminator is included, or pugixml would overwrite the last character with one.
    const pugi::xml_parse_result result = tree.load_buffer_inplace(
        scratch_.data(), scratch_.size() + 1, pugi::parse_default, pugi::encoding_utf8);
    if (!result) {
      const auto offset = static_cast<std::size_t>(result.offset);
      const bool is_cut = offset + 1 >= text.size();
      Place{&document_.source_, offset}.fail(
          "broken XML: {}", is_cut ? "the file ends too soon" : result.description());
    }
    add_element(tree.document_element(), 1);
  }

 private:
  [[nodiscard]] std::size_t offset_of(const char* parsed) const { return parsed - scratch_.data(); }

  Document::Slice slice_of(std::string_view parsed) {
    if (parsed.empty()) return {};
    const std::size_t start = offset_of(&parsed.front());
    const bool is_as_written = document_.source_.text.compare(start, parsed.size(), parsed) == 0;
    return is_as_written ? Document::slice(start, parsed.size()) : document_.keep(parsed);
  }

  void add_element(const pugi::xml_node& element, int depth) {
    const std::size_t offset = offset_of(element.name()) - 1;
    budget_.check_nesting(depth, {&document_.source_, offset});
    Document::Entry& entry = document_.add(slice_of(element.name()), offset);
    for (const pugi::xml_attribute& attribute : element.attributes()) {
      const Document::Slice value = slice_of(attribute.value());
      document_.add(slice_of(attribute.name()), offset_of(attribute.name())).text = value;
    }
    std::vector<std::string_view> texts;
    for (const pugi::xml_node& child : element.children()) {
      if (child.type() == pugi::node_element) {
        add_element(child, depth + 1);
      } else {
        texts.emplace_back(child.value());
      }
    }
    // A comment splits an element's text in two.
    entry.text = texts.size() == 1 ? slice_of(texts[0]) : document_.keep(join_with(texts, ""));
    document_.close(entry);
  }

  Document& document_;
  Budget& budget_;
  std::string scratch_;
};

void Document::parse_xml(Budget& budget) { XmlParser{*this, budget}.parse(); }

}  // namespace sidestep::config
