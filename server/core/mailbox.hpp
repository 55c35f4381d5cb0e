#pragma once

#include <atomic>
#include <forward_list>
#include <utility>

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
  std::forward_list<Item> take_all() {
    std::forward_list<Item> items;
    for (Node* next = newest_.exchange(nullptr); next != nullptr;) {
      items.push_front(std::move(next->item));
      delete std::exchange(next, next->older);
    }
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
