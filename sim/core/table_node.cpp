#include "sim/core/table_node.hpp"

#include <algorithm>
#include <climits>

namespace sidestep::sim {
namespace {

/// A node is split when it gets this wide, and joins a neighbour if the two make half of it.
constexpr std::size_t kFullWidth = 32;

/// How many of the entries or branches have a key that is not beyond `key`.
template <class Item>
std::size_t items_up_to(const std::vector<Item>& items, KeyView key) {
  const auto* number = std::get_if<std::int64_t>(&key);
  const auto* text = std::get_if<std::string_view>(&key);
  const auto is_up_to = [&](const Item& item) {
    if (const auto* own = std::get_if<std::int64_t>(&item.key)) return !number || *own <= *number;
    return text && std::string_view{*std::get_if<std::string>(&item.key)} <= *text;
  };
  return static_cast<std::size_t>(std::ranges::partition_point(items, is_up_to) - items.begin());
}

template <class Item>
auto iterator_at(std::vector<Item>& items, std::size_t index) {
  return items.begin() + static_cast<std::ptrdiff_t>(index);
}

template <class Item>
void move_items(std::vector<Item>& from, std::size_t first, std::vector<Item>& to) {
  to.insert(to.end(), std::make_move_iterator(iterator_at(from, first)),
            std::make_move_iterator(from.end()));
  from.erase(iterator_at(from, first), from.end());
}

}  // namespace

// Reading

std::size_t TableNode::branch_for(KeyView key) const {
  return std::max<std::size_t>(items_up_to(branches_, key), 1) - 1;
}

const Table::Entry* TableNode::find(KeyView key) const {
  if (!branches_.empty()) return branches_[branch_for(key)].child->find(key);
  const std::size_t end = items_up_to(entries_, key);
  return end > 0 && view_of(entries_[end - 1].key) == key ? &entries_[end - 1] : nullptr;
}

TableNode::Run TableNode::first_run() const {
  return branches_.empty() ? Run{entries_} : branches_.front().child->first_run();
}

TableNode::Run TableNode::run_after(KeyView key) const {
  if (branches_.empty()) {
    const Run run = Run{entries_}.subspan(items_up_to(entries_, key));
    return run.empty() ? Run{} : run;
  }
  const std::size_t at = branch_for(key);
  const Run run = branches_[at].child->run_after(key);
  return run.empty() && at + 1 < branches_.size() ? branches_[at + 1].child->first_run() : run;
}

TableNode::Run TableNode::end_of_shared(const TableNode& other, KeyView key) const {
  const TableNode* here = this;
  const TableNode* there = &other;
  while (here != there) {
    const TableNode*& higher =
        !here->branches_.empty() && here->size_ >= there->size_ ? here : there;
    higher = higher->branches_[higher->branch_for(key)].child.get();
  }
  while (!here->branches_.empty()) here = here->branches_.back().child.get();
  return Run{here->entries_}.last(1);
}

std::size_t TableNode::count_up_to(KeyView key) const {
  if (branches_.empty()) return items_up_to(entries_, key);
  const std::size_t at = branch_for(key);
  std::size_t count = branches_[at].child->count_up_to(key);
  for (std::size_t before = 0; before < at; ++before) count += branches_[before].size;
  return count;
}

// Counted from the first positive key, a key is its own rank until the first gap, and never after.
std::int64_t TableNode::length() const {
  std::int64_t rank = 1 - static_cast<std::int64_t>(count_up_to(std::int64_t{0}));
  const auto is_before_gap = [](const Key& key, std::int64_t its_rank) {
    const auto* number = std::get_if<std::int64_t>(&key);
    return number && *number <= std::max<std::int64_t>(its_rank, 0);
  };
  const TableNode* node = this;
  while (!node->branches_.empty()) {
    const Branch* branch = node->branches_.data();
    for (; branch != &node->branches_.back(); ++branch) {
      const std::int64_t next_rank = rank + static_cast<std::int64_t>(branch->size);
      if (!is_before_gap(branch[1].key, next_rank)) break;
      rank = next_rank;
    }
    node = branch->child.get();
  }
  for (const Table::Entry& entry : node->entries_) {
    if (!is_before_gap(entry.key, rank)) break;
    ++rank;
  }
  return rank - 1;
}

int TableNode::find_deepest(int at_most) const {
  int deepest = 0;
  for (std::size_t at = 0; at < width() && deepest < at_most; ++at) {
    deepest = std::max(
        deepest, branches_.empty() ? entries_[at].value.depth() : branches_[at].child->deepest_);
  }
  return deepest;
}

// Changing

TableNode& TableNode::to_change(Pointer& node) {
  // Releasing a second pointer orders this thread's writes after the reads of any thread that has
  // just let go of the node, which `use_count` alone does not.
  const bool is_shared = Pointer{node}.use_count() > 2;
  if (is_shared) node = std::make_shared<TableNode>(*node);
  return *node;
}

TableNode::Branch TableNode::branch_to(Pointer child) {
  Key least = child->first_run().front().key;
  return {std::move(least), child->size_, std::move(child)};
}

void TableNode::edit(Pointer& root, KeyView key, const std::function<void(Value&)>& change) {
  if (!root) root = std::make_shared<TableNode>();
  to_change(root).edit_below(key, change);
  if (root->width() == kFullWidth) {
    Pointer upper = root->split();
    Pointer lower = std::exchange(root, std::make_shared<TableNode>());
    root->branches_.push_back(branch_to(std::move(lower)));
    root->branches_.push_back(branch_to(std::move(upper)));
    root->recount();
  }
  while (root->branches_.size() == 1) root = Pointer{root->branches_.front().child};
  if (root->size_ == 0) root.reset();
}

TableNode::Depths TableNode::edit_below(KeyView key, const std::function<void(Value&)>& change) {
  Depths depths{};
  if (branches_.empty()) {
    depths = edit_entry(key, change);
  } else {
    const std::size_t at = branch_for(key);
    depths = to_change(branches_[at].child).edit_below(key, change);
    if ((depths.before < 0) != (depths.after < 0)) rebalance(at);
  }
  if (depths.before >= 0) --size_;
  if (depths.after >= 0) ++size_;
  const bool may_be_shallower = depths.before == deepest_ && depths.after < deepest_;
  deepest_ = may_be_shallower ? find_deepest(deepest_) : std::max(deepest_, depths.after);
  return depths;
}

TableNode::Depths TableNode::edit_entry(KeyView key, const std::function<void(Value&)>& change) {
  const std::size_t end = items_up_to(entries_, key);
  const bool was_there = end > 0 && view_of(entries_[end - 1].key) == key;
  Value added;
  Value& value = was_there ? entries_[end - 1].value : added;
  const int before = was_there ? value.depth() : -1;
  change(value);
  const int after = value.is_nil() ? -1 : value.depth();
  if (was_there && after < 0) entries_.erase(iterator_at(entries_, end - 1));
  if (!was_there && after >= 0) {
    const auto* text = std::get_if<std::string_view>(&key);
    Key own = text ? Key{std::string{*text}} : Key{*std::get_if<std::int64_t>(&key)};
    entries_.insert(iterator_at(entries_, end), {std::move(own), std::move(added)});
  }
  return {before, after};
}

/// For when the branch's child has gained or lost an entry.
void TableNode::rebalance(std::size_t branch) {
  TableNode& child = *branches_[branch].child;
  if (child.size_ == 0) {
    branches_.erase(iterator_at(branches_, branch));
    return;
  }
  const Key& least = child.branches_.empty() ? child.entries_[0].key : child.branches_[0].key;
  if (branches_[branch].key != least) branches_[branch].key = least;
  if (child.width() == kFullWidth) {
    branches_.insert(iterator_at(branches_, branch + 1), branch_to(child.split()));
  }
  branches_[branch].size = child.size_;

  const std::size_t lower = std::max<std::size_t>(branch, 1) - 1;
  if (child.width() >= kFullWidth / 2 || branches_.size() == 1 ||
      branches_[lower].child->width() + branches_[lower + 1].child->width() > kFullWidth / 2) {
    return;
  }
  TableNode& kept = to_change(branches_[lower].child);
  TableNode& joining = to_change(branches_[lower + 1].child);
  move_items(joining.entries_, 0, kept.entries_);
  move_items(joining.branches_, 0, kept.branches_);
  kept.recount();
  branches_[lower].size = kept.size_;
  branches_.erase(iterator_at(branches_, lower + 1));
}

/// Gives up its upper half.
TableNode::Pointer TableNode::split() {
  auto upper = std::make_shared<TableNode>();
  move_items(entries_, entries_.size() / 2, upper->entries_);
  move_items(branches_, branches_.size() / 2, upper->branches_);
  recount();
  upper->recount();
  return upper;
}

void TableNode::recount() {
  size_ = entries_.size();
  for (const Branch& branch : branches_) size_ += branch.size;
  deepest_ = find_deepest(INT_MAX);
}

void TableNode::edit_range(Pointer& root, KeyView first, KeyView last,
                           const std::function<void(std::span<Value* const>)>& change) {
  std::vector<Value*> values;
  std::vector<TableNode*> nodes;
  to_change(root).collect(first, last, values, nodes);
  change(values);
  for (TableNode* node : nodes) node->recount();
}

/// Each node comes after its children.
void TableNode::collect(KeyView first, KeyView last, std::vector<Value*>& values,
                        std::vector<TableNode*>& nodes) {
  for (std::size_t at = 0, end = items_up_to(entries_, last); at < end; ++at) {
    if (view_of(entries_[at].key) >= first) values.push_back(&entries_[at].value);
  }
  for (std::size_t at = branch_for(first), end = items_up_to(branches_, last); at < end; ++at) {
    to_change(branches_[at].child).collect(first, last, values, nodes);
  }
  nodes.push_back(this);
}

}  // namespace sidestep::sim
