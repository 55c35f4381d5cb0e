#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <utility>
#include <vector>

namespace sidestep::server {

/// Carries letters from one thread to another, in order. Neither ever waits, and nothing is lost.
template <class Letter>
class Mailbox {
 public:
  Mailbox() = default;
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;
  ~Mailbox() { take_all(); }

  void post(Letter letter) {
    auto* node = new Node{std::move(letter), newest_.load()};
    while (!newest_.compare_exchange_weak(node->older, node)) {
    }
  }

  [[nodiscard]] bool empty() const { return newest_.load() == nullptr; }

  /// Oldest first.
  std::vector<Letter> take_all() {
    std::vector<Letter> letters;
    for (Node* next = newest_.exchange(nullptr); next != nullptr;) {
      const std::unique_ptr<Node> node{next};
      letters.push_back(std::move(node->letter));
      next = node->older;
    }
    std::ranges::reverse(letters);
    return letters;
  }

 private:
  struct Node {
    Letter letter;
    Node* older;
  };

  std::atomic<Node*> newest_{nullptr};
};

}  // namespace sidestep::server
