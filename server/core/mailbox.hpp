#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <utility>
#include <vector>

namespace sidestep::server {

/// Carries items from one thread to another, in order. Neither ever waits, and nothing is lost.
template <class Item>
class Mailbox {
 public:
  Mailbox() = default;
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;
  ~Mailbox() { take_all(); }

  void post(Item item) {
    auto* node = new Node{std::move(item), newest_.load()};
    while (!newest_.compare_exchange_weak(node->older, node)) {
    }
  }

  [[nodiscard]] bool empty() const { return newest_.load() == nullptr; }

  /// Oldest first.
  std::vector<Item> take_all() {
    std::vector<Item> items;
    for (Node* next = newest_.exchange(nullptr); next != nullptr;) {
      const std::unique_ptr<Node> node{next};
      items.push_back(std::move(node->item));
      next = node->older;
    }
    std::ranges::reverse(items);
    return items;
  }

 private:
  struct Node {
    Item item;
    Node* older;
  };

  std::atomic<Node*> newest_{nullptr};
};

}  // namespace sidestep::server
