#include "protocol/values/state_change.hpp"

#include <algorithm>

#include "protocol/wire/reader.hpp"
#include "protocol/wire/writer.hpp"

namespace sidestep::protocol {
namespace {

using EditFields = schema::StateChange::Edit;

/// Names are given by their rank only in tables this small, since both ends must count them.
constexpr std::size_t kMostRankedEntries = 64;

class EditWriter {
 public:
  EditWriter(EditStyle style, std::string& out) : style_{style}, out_{&out} {}

  /// The values must differ.
  void compare(const sim::Value& before, const sim::Value& after) {
    const sim::Table* table = after.table();
    // Edits could not say whether what they had emptied was a list.
    if (before.table() == nullptr || table == nullptr || table->empty()) return write_edit(after);

    // Each edit repeats its path, so under a long key they could come to far more than the table.
    const std::size_t start = out_->size();
    const auto has_overrun = [&] { return out_->size() - start > table->weight(); };
    before.table()->for_each_difference(*table, [&](const auto& key, auto& was, auto& is) {
      if (!has_overrun()) compare_entry(*before.table(), *table, key, was, is);
    });
    if (has_overrun()) {
      out_->resize(start);
      write_edit(after);
    } else if (style_ == EditStyle::kShortest) {
      keep_shorter(start, after);
    }
  }

 private:
  void compare_entry(const sim::Table& before, const sim::Table& after, const sim::Key& key,
                     const sim::Value& was, const sim::Value& is) {
    const bool is_held = is_sent(key, was);
    if (!is_held && !is_sent(key, is)) return;
    const bool may_rank = is_held && std::max(before.size(), after.size()) <= kMostRankedEntries;
    path_.push_back(style_ == EditStyle::kShortest ? step_to(key, may_rank, after) : 0);
    keys_.push_back(&key);
    compare(is_held ? was : nil_, is);
    path_.pop_back();
    keys_.pop_back();
  }

  // Edits go in the order of their keys, so the names before this one are as `after` has them.
  [[nodiscard]] std::int64_t step_to(const sim::Key& key, bool may_rank,
                                     const sim::Table& after) const {
    if (const auto* index = std::get_if<std::int64_t>(&key)) {
      return std::max<std::int64_t>(*index, 0);
    }
    if (!may_rank) return 0;
    return -1 - std::ranges::count_if(after, [&](const sim::Table::Entry& entry) {
      return std::holds_alternative<std::string>(entry.key) && entry.key < key &&
             is_sent(entry.key, entry.value);
    });
  }

  /// Whether `encode_value` would keep that entry of the table that the path leads to.
  [[nodiscard]] bool is_sent(const sim::Key& key, const sim::Value& value) const {
    const auto* name = std::get_if<std::string>(&key);
    return !value.is_nil() && (name == nullptr || sim::is_utf8(*name)) &&
           (value.table() == nullptr || depth_left() > 1);
  }

  [[nodiscard]] int depth_left() const { return kMaxStateDepth - static_cast<int>(path_.size()); }

  /// Puts the whole of `table` in place of the edits from `start` on, if that is shorter.
  void keep_shorter(std::size_t start, const sim::Value& table) {
    const std::size_t edits_bytes = out_->size() - start;
    if (least_encoded_bytes(*table.table()) >= edits_bytes) return;
    write_edit(table);
    if (out_->size() - start < 2 * edits_bytes) {
      out_->erase(start, edits_bytes);
    } else {
      out_->resize(start + edits_bytes);
    }
  }

  void write_edit(const sim::Value& value) {
    wire::Writer writer{*out_};
    writer.nest(schema::StateChange::edits, [&] {
      writer.write(EditFields::path, path_);
      for (std::size_t at = 0; at < path_.size(); ++at) {
        if (path_[at] == 0) writer.nest(EditFields::keys, [&] { write_key(*keys_[at], writer); });
      }
      if (value.is_nil()) return;
      writer.nest(EditFields::value, [&] { encode_value(value, *out_, depth_left()); });
    });
  }

  static void write_key(const sim::Key& key, wire::Writer writer) {
    if (const auto* name = std::get_if<std::string>(&key)) writer.write(schema::Value::text, *name);
    if (const auto* index = std::get_if<std::int64_t>(&key)) {
      writer.write(schema::Value::integer, *index);
    }
  }

  EditStyle style_;
  std::string* out_;
  std::vector<std::int64_t> path_;
  std::vector<const sim::Key*> keys_;  ///< One for each step of the path.
  sim::Value nil_;
};

/// What is left of an edit, as its path is followed.
struct EditInHand {
  std::span<const std::int64_t> path;
  std::span<const std::string_view> keys;
  sim::Value value;
};

std::optional<sim::Key> name_of_rank(const sim::Table& table, std::int64_t step) {
  // In the middle of a change, a table may have both its old names and its new ones.
  if (table.size() > 2 * kMostRankedEntries) return std::nullopt;
  for (const sim::Table::Entry& entry : table) {
    if (std::holds_alternative<std::string>(entry.key) && ++step == 0) return entry.key;
  }
  return std::nullopt;
}

std::optional<sim::Key> take_key(const sim::Table& table, EditInHand& edit) {
  const std::int64_t step = edit.path.front();
  edit.path = edit.path.subspan(1);
  if (step > 0) return step;
  if (step < 0) return name_of_rank(table, step);
  sim::Value key;
  if (edit.keys.empty() || decode_value(edit.keys.front(), key, 0) != Decoded::kOk) {
    return std::nullopt;
  }
  edit.keys = edit.keys.subspan(1);
  if (key.integer()) return *key.integer();
  if (key.string() && sim::is_utf8(*key.string())) return *key.string();
  return std::nullopt;
}

bool follow_path(EditInHand& edit, sim::Value& target) {
  if (edit.path.empty()) {
    target = std::move(edit.value);
    return edit.keys.empty();
  }
  sim::Table* table = target.table();
  const std::optional<sim::Key> key = table ? take_key(*table, edit) : std::nullopt;
  if (!key) return false;
  bool fits = false;
  table->edit(sim::view_of(*key), [&](sim::Value& inner) { fits = follow_path(edit, inner); });
  return fits;
}

bool apply_edit(std::string_view bytes, sim::Value& root) {
  std::vector<std::int64_t> path;
  std::vector<std::string_view> keys;
  wire::Submessage value;
  wire::Reader in{bytes};
  while (in.next()) {
    in.read(EditFields::path, path);
    in.read(EditFields::keys, keys);
    in.read(EditFields::value, value);
  }
  if (!in.ok() || std::ssize(path) > kMaxStateDepth) return false;
  EditInHand edit{path, keys};
  const int depth_left = kMaxStateDepth - static_cast<int>(path.size());
  return decode_value(value.bytes(), edit.value, depth_left) == Decoded::kOk &&
         follow_path(edit, root);
}

}  // namespace

bool write_change(const ChangeHeader& header, const sim::Value& before, const sim::Value& after,
                  EditStyle style, std::string& out) {
  using Fields = schema::StateChange;
  const std::size_t start = out.size();
  wire::Writer writer{out};
  writer.write(Fields::tick, header.tick);
  writer.write(Fields::scope, header.scope);
  writer.write(Fields::entity, header.entity);
  if (header.team) writer.write(Fields::team, *header.team);
  const std::size_t edits_start = out.size();
  if (before != after) EditWriter{style, out}.compare(before, after);
  if (header.team || out.size() > edits_start) return true;
  out.resize(start);
  return false;
}

std::optional<StateChange> read_change(std::string_view bytes) {
  using Fields = schema::StateChange;
  StateChange change;
  wire::Reader in{bytes};
  while (in.next()) {
    in.read(Fields::tick, change.header.tick);
    if (const auto scope = in.get(Fields::scope)) change.header.scope = static_cast<Scope>(*scope);
    in.read(Fields::entity, change.header.entity);
    in.read(Fields::team, change.header.team);
    in.read(Fields::edits, change.edits);
  }
  if (!in.ok()) return std::nullopt;
  return change;
}

std::optional<sim::Value> apply_edits(std::span<const std::string_view> edits, sim::Table table) {
  sim::Value root{std::move(table)};
  for (const std::string_view edit : edits) {
    if (!apply_edit(edit, root)) return std::nullopt;
  }
  if (!root.is_nil() && root.table() == nullptr) return std::nullopt;
  return root;
}

}  // namespace sidestep::protocol
