#pragma once

#include <map>

#include "protocol/snapshots/compact/decoder.hpp"
#include "protocol/snapshots/snapshot_builder.hpp"
#include "tests/support/lossy_link.hpp"

namespace sidestep::test {

/// Both ends of one client's snapshots, with a pretend network between them. A tick is a thirtieth
/// of a second.
class SnapshotClient {
 public:
  /// All that a snapshot leaves a client with.
  struct Picture {
    std::map<std::uint32_t, protocol::EntityState> entities;  ///< By id.
    std::vector<std::int64_t> header;
    std::string own;
    friend bool operator==(const Picture&, const Picture&) = default;
  };

  explicit SnapshotClient(std::uint64_t seed = 1, const LinkConditions& link = {})
      : down{seed, link}, up{~seed, link} {}

  /// Gives the snapshot's bytes.
  const std::string& send(const protocol::Frame& frame, const protocol::Camera& camera,
                          const protocol::Feedback& feedback = {}) {
    for (const LossyLink::Datagram& datagram : up.receive(time_of(frame.tick()))) {
      protocol::View::Acknowledgement applied;
      std::memcpy(static_cast<void*>(&applied), datagram.data(), sizeof applied);
      builder.acknowledge(applied.tick, applied.before);
    }
    bytes_.clear();
    builder.write(frame, camera, feedback, budget, scratch_, bytes_);
    LossyLink::Datagram datagram{bytes_.begin(), bytes_.end()};
    datagram.push_back(builder.is_compact() ? 1 : 0);
    down.send(datagram, time_of(frame.tick()));
    return bytes_;
  }

  /// Half a tick later: applies what has come, calls `applied` after each, and acknowledges.
  void receive(std::uint32_t tick, auto applied) {
    const LossyLink::Time now = time_of(tick) + kTick / 2;
    for (const LossyLink::Datagram& datagram : down.receive(now)) {
      const std::string_view bytes{reinterpret_cast<const char*>(datagram.data()),
                                   datagram.size() - 1};
      if (apply(bytes, datagram.back() != 0)) applied();
    }
    const protocol::View::Acknowledgement acknowledgement = view.acknowledgement();
    up.send({reinterpret_cast<const std::uint8_t*>(&acknowledgement), sizeof acknowledgement}, now);
  }

  /// False if it is stale or malformed.
  bool apply(std::string_view bytes, bool is_compact) {
    using Read = protocol::compact::Decoder::Read;
    const Read read = is_compact                       ? decoder_.read(bytes, &view, snapshot)
                      : read_snapshot(bytes, snapshot) ? Read::kYes
                                                       : Read::kMalformed;
    const auto applied =
        read == Read::kYes ? view.apply(snapshot) : protocol::View::Applied::kStale;
    malformed += read == Read::kMalformed || applied == protocol::View::Applied::kMalformed;
    return applied == protocol::View::Applied::kYes;
  }

  /// For just after a snapshot is applied.
  [[nodiscard]] Picture picture() const {
    Picture now{.header = {view.tick(), snapshot.last_input, snapshot.input_depth, view.origin().x,
                           view.origin().y, view.elevation(), view.level(), view.following()},
                .own = std::string{snapshot.own}};
    for (const protocol::EntityState& entity : view.slots()) {
      if (entity.id != 0) now.entities[entity.id] = entity;
    }
    return now;
  }

  protocol::SnapshotBuilder builder;
  std::size_t budget = 1197;
  LossyLink down;
  LossyLink up;
  protocol::Snapshot snapshot;
  protocol::View view;
  int malformed = 0;

 private:
  static constexpr std::chrono::nanoseconds kTick{33'333'333};

  static LossyLink::Time time_of(std::uint32_t tick) { return LossyLink::Time{kTick * tick}; }

  protocol::SnapshotBuilder::Scratch scratch_;
  protocol::compact::Decoder decoder_;
  std::string bytes_;
};

}  // namespace sidestep::test
