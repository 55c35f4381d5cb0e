#pragma once

#include <array>
#include <span>
#include <vector>

#include "protocol/journal/journal.pb.h"
#include "server/simulation/simulation.hpp"

namespace sidestep::server {

using StoredMessages = google::protobuf::RepeatedPtrField<stored::Message>;

/// A room's seats as a journal follows them, with what each last wanted. Whoever writes steps and
/// whoever reads them each keep one. Reading throws journal::Unreadable for a seat that is not
/// there.
class SeatTable {
 public:
  /// As at a checkpoint, nobody has an input.
  explicit SeatTable(const std::vector<SavedSeat>& seats = {});

  void add(SavedSeat seat);
  void remove(std::size_t place);

  [[nodiscard]] const SavedSeat& at(std::size_t place) const;
  /// They must be here.
  [[nodiscard]] std::uint32_t place_of(PlayerId player) const;
  [[nodiscard]] const std::vector<SavedSeat>& seats() const { return seats_; }

  /// Inputs and messages must be in the order of their seats. `tick` is the one that they are for.
  void write_inputs(std::span<const sim::PlayerIntent> inputs, std::uint32_t tick,
                    stored::Tick& out);
  void write_messages(std::span<const HeardMessage> messages, StoredMessages& out) const;

  /// What `read_inputs` must be given for a new table of these seats to go on as this one does.
  [[nodiscard]] stored::Tick held_inputs() const;

  [[nodiscard]] std::vector<sim::PlayerIntent> read_inputs(const stored::Tick& stored,
                                                           std::uint32_t tick);
  [[nodiscard]] std::vector<HeardMessage> read_messages(const StoredMessages& stored) const;

 private:
  /// An input, in the form that journal.proto gives.
  struct StoredInput {
    sim::EntityId entity;  ///< The seat's, kept here so that a tick reads nothing else.
    bool present = false;
    std::array<std::uint32_t, 7> numbers{};
    friend bool operator==(const StoredInput&, const StoredInput&) = default;
  };

  static StoredInput stored_input_of(const sim::PlayerIntent& input, std::uint32_t tick);
  static void write_change(const StoredInput& last, const StoredInput& now, std::uint32_t& skipped,
                           stored::Tick& out);
  static sim::PlayerIntent input_of(const StoredInput& last, std::uint32_t tick);

  std::vector<SavedSeat> seats_;
  std::vector<StoredInput> inputs_;  ///< One for each seat.
};

}  // namespace sidestep::server
