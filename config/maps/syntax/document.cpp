#include "config/maps/syntax/document.hpp"

#include <cmath>
#include <utility>

#include "config/files/words.hpp"
#include "sim/core/position.hpp"

namespace sidestep::config {

Document::Document(Source source, Budget& budget)
    : source_{std::move(source)}, is_xml_{trim(source_.text).starts_with('<')} {
  if (trim(source_.text).empty()) Place{&source_}.fail("the file is empty");
  if (is_xml_) {
    parse_xml(budget);
  } else {
    parse_json(&budget);
  }
}

Document::Slice Document::keep(std::string_view rewritten) {
  const Slice kept = slice(source_.text.size() + rewritten_.size(), rewritten.size());
  rewritten_ += rewritten;
  return kept;
}

std::string_view Document::view(Slice part) const {
  const std::string_view text = source_.text;
  if (part.start < text.size()) return text.substr(part.start, part.size);
  return std::string_view{rewritten_}.substr(part.start - text.size(), part.size);
}

Document::Entry& Document::add(Slice name, std::size_t offset) {
  Entry& entry = entries_.emplace_back();
  entry.name = name;
  entry.offset = static_cast<std::uint32_t>(offset);
  close(entry);
  return entry;
}

std::string_view Node::name() const {
  return document_ ? document_->view(document_->entries_[index_].name) : "";
}

std::string_view Node::text() const {
  return document_ ? document_->view(document_->entries_[index_].text) : "";
}

std::string Node::sort() const { return fold(is_xml() ? name() : (*this)["type"].text()); }

Place Node::place() const { return {&document_->source_, document_->entries_[index_].offset}; }

Place Node::text_place() const {
  const auto [start, size] = document_->entries_[index_].text;
  return size > 0 && start < document_->source_.text.size() ? Place{&document_->source_, start}
                                                            : place();
}

bool Node::is_xml() const { return document_ && document_->is_xml_; }

char Node::opener() const { return document_ ? document_->entries_[index_].opener : '\0'; }

Node Node::operator[](std::string_view key) const {
  if (!document_) return {};
  const auto& entries = document_->entries_;
  for (std::uint32_t at = index_ + 1, end = entries[index_].end; at < end;) {
    const Document::Entry& entry = entries[at];
    if (entry.name.size == key.size() && document_->view(entry.name) == key) return {document_, at};
    at = entry.end;
  }
  return {};
}

Node Node::required(std::string_view key) const {
  const Node child = (*this)[key];
  if (!child) fail("{} is missing", quote(key));
  return child;
}

std::vector<Node> Node::children() const {
  std::vector<Node> all;
  if (!document_) return all;
  const auto& entries = document_->entries_;
  for (std::uint32_t at = index_ + 1; at < entries[index_].end; at = entries[at].end) {
    all.emplace_back(document_, at);
  }
  return all;
}

std::vector<Node> Node::list(std::string_view key, std::string_view tag) const {
  if (!is_xml()) {
    const Node holder = (*this)[key];
    if (!holder.text().empty()) holder.fail("{} must be a list of objects", quote(key));
    return holder.children();
  }
  std::vector<Node> all = children();
  std::erase_if(all, [&](const Node& child) { return child.name() != tag; });
  return all;
}

double Node::to_decimal(std::string_view word) const {
  const std::optional<double> value = parse_decimal(word);
  if (!value) fail("{} must be a number such as 1.5, not {}", quote(name()), quote(word));
  if (std::abs(*value) > sim::kMaxPixel) {
    fail("{} is {}, past the limit of {} pixels", quote(name()), quote(word), sim::kMaxPixel);
  }
  return *value;
}

double Node::decimal_or(double fallback) const {
  return text().empty() ? fallback : to_decimal(text());
}

std::vector<double> Node::decimals() const {
  constexpr std::string_view kSeparators = ", \t\n";
  std::vector<double> values;
  const std::string_view all = text();
  for (std::size_t at = all.find_first_not_of(kSeparators); at != std::string_view::npos;) {
    const std::size_t end = all.find_first_of(kSeparators, at);
    values.push_back(to_decimal(all.substr(at, end - at)));
    at = all.find_first_not_of(kSeparators, end);
  }
  return values;
}

std::int64_t Node::integer(std::int64_t least, std::int64_t most) const {
  if (const auto value = parse_whole(text(), least, most)) return *value;
  fail("{} must be a whole number within the limits of {} and {}, not {}", quote(name()), least,
       most, quote(text()));
}

int Node::int_or(int fallback, int least, int most) const {
  return *this ? static_cast<int>(integer(least, most)) : fallback;
}

int Node::required_int(std::string_view key, int least, int most) const {
  return static_cast<int>(required(key).integer(least, most));
}

}  // namespace sidestep::config
