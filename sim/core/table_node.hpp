#pragma once

#include <functional>

#include "sim/core/value.hpp"

namespace sidestep::sim {

/// The B+ tree behind a `Table`. Tables share nodes, and a node is copied before it is changed
/// unless it has only one owner. No node is empty, so an empty tree is a null pointer.
class TableNode {
 public:
  using Pointer = std::shared_ptr<TableNode>;
  /// Entries that follow one another in memory. At the end of the tree it is null.
  using Run = std::span<const Table::Entry>;

  [[nodiscard]] const Table::Entry* find(KeyView key) const;
  [[nodiscard]] Run first_run() const;
  [[nodiscard]] Run run_after(KeyView key) const;
  /// The last entry of a large node that both trees share. They must share the leaf that has `key`,
  /// and so does that node.
  [[nodiscard]] Run end_of_shared(const TableNode& other, KeyView key) const;
  [[nodiscard]] std::int64_t length() const;
  [[nodiscard]] std::size_t size() const { return size_; }
  /// The greatest depth among its values.
  [[nodiscard]] int deepest() const { return deepest_; }

  /// As `Table::edit`.
  static void edit(Pointer& root, KeyView key, const std::function<void(Value&)>& change);
  /// Calls `change` once, with the values of the keys from `first` to `last`. None may become nil.
  static void edit_range(Pointer& root, KeyView first, KeyView last,
                         const std::function<void(std::span<Value* const>)>& change);

 private:
  struct Branch {
    Key key;           ///< The least in the child.
    std::size_t size;  ///< The child's, kept here so that counting visits no child.
    Pointer child;
  };

  /// What an edit did to one value. The depth of one that is absent is -1.
  struct Depths {
    int before;
    int after;
  };

  static TableNode& to_change(Pointer& node);
  static Branch branch_to(Pointer child);

  [[nodiscard]] std::size_t width() const { return entries_.size() + branches_.size(); }
  [[nodiscard]] std::size_t branch_for(KeyView key) const;
  [[nodiscard]] std::size_t count_up_to(KeyView key) const;
  [[nodiscard]] int find_deepest(int at_most) const;

  Depths edit_below(KeyView key, const std::function<void(Value&)>& change);
  Depths edit_entry(KeyView key, const std::function<void(Value&)>& change);
  void collect(KeyView first, KeyView last, std::vector<Value*>& values,
               std::vector<TableNode*>& nodes);
  void rebalance(std::size_t branch);
  Pointer split();
  void recount();

  // A leaf has entries, and any other node has branches.
  std::vector<Table::Entry> entries_;
  std::vector<Branch> branches_;
  std::size_t size_ = 0;
  int deepest_ = 0;
};

}  // namespace sidestep::sim
