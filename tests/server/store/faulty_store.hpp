#pragma once

#include <optional>

#include "server/store/database.hpp"

namespace sidestep::server {

/// Stands between a server and a real database, and deals the faults that a test sets.
class FaultyStore {
 public:
  /// No `std::exception`, so nothing in the server catches it.
  struct Crash {};

  enum class Fault {
    kCut,        ///< The connection is cut before the call.
    kLostReply,  ///< It is cut after the call has taken effect.
    kCrash,      ///< The server ends after the call has taken effect.
    /// What no database does: the transaction so far is committed, and the server ends.
    kTornTransaction,
  };

  explicit FaultyStore(Connector real) : real_{std::move(real)} {}
  FaultyStore(const FaultyStore&) = delete;
  FaultyStore& operator=(const FaultyStore&) = delete;

  /// For the server, which this must outlive.
  [[nodiscard]] Connector connector();
  /// A connection of the test's own, which no fault touches.
  [[nodiscard]] Database& direct();

  bool is_down = false;
  /// Each is dealt once: the first at the next commit, and the second after so many calls.
  std::optional<Fault> at_commit;
  std::optional<std::pair<int, Fault>> after_calls;

  std::function<void()> on_commit = [] {};
  std::function<void(Fault)> on_fault = [](Fault) {};

 private:
  class Connection;

  Connector real_;
  std::unique_ptr<Database> direct_;
};

}  // namespace sidestep::server
