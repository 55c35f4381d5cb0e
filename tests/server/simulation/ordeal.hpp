#pragma once

#include <map>

#include "client/bots/tactics.hpp"
#include "tests/server/journal/fake_disk.hpp"
#include "tests/server/rig.hpp"
#include "tests/server/simulation/seeded_secrets.hpp"

namespace sidestep::server {

/// The real lobby, rooms, journals and clients on a fake clock, network and disk, under faults that
/// all come from one seed; see docs/testing.md. ordeal.cpp deals the faults, and checks.cpp judges.
class Ordeal {
 public:
  explicit Ordeal(std::uint64_t seed);

  /// Faults, then calm, then a drain. Throws std::runtime_error at the first thing that is wrong.
  void run();

  /// How often each sort of thing happened.
  std::map<std::string, int> counts;
  /// Stands for every world at every tick, and the size of the disk then.
  std::uint64_t trace = 0;

 private:
  /// Somebody who keeps coming back.
  struct Person {
    client::Tactics tactics;
    client::Transport transport;
    Guest* guest = nullptr;
    bool is_asking = false;
    std::optional<Grant> grant;  ///< Until they dial. Its seat may have gone.
    std::string resume;
    std::uint32_t entity = 0;  ///< The one that `resume` is for, once they have seen it.
    int line = 0;              ///< Differs for each connection.
    int said = 0;              ///< On this line.
    int partition_ticks = 0;
    test::LinkConditions link;
  };
  /// A room just after one of its ticks.
  struct Moment {
    std::optional<std::uint64_t> hash;  ///< None if a journal could end between this and the next.
    std::map<std::uint32_t, sim::Point> corners;
  };

  bool one_in(int count) { return random_.below(count) == 0; }
  [[nodiscard]] std::vector<HostedWorld> worlds() const;

  void tick(bool faults);
  void start_server();
  void drain();
  void trouble_server();
  void trouble_disk();
  void trouble(Person& person);
  void play(Person& person, bool faults);
  void ask_for_seat(Person& person);
  void connect(Person& person, bool faults);
  void forget_guest(Person& person);

  void remember_rooms();
  void unsettle(RoomId room);
  void check_server();
  void check_recovery();
  void check_snapshot(Person& person);
  void check_convergence(const Person& person);
  void check_journals();

  SeededSecrets secrets_;
  sim::Random random_;
  const HostedWorld* built_in_ = nullptr;  ///< If there is none, the world is the maze.
  int edition_ = 0;
  int lines_ = 0;
  config::Settings settings_;
  FakeDisk disk_;
  Connector database_;  ///< If there is none, each start recovers from the journals alone.
  std::optional<Rig> rig_;
  std::vector<Person> people_;
  int disk_trouble_ticks_ = 0;  ///< How much longer it is full or stuck.
  int healthy_ticks_ = 0;
  std::map<std::pair<std::uint64_t, std::uint64_t>, Moment> history_;  ///< By room's seed and tick.
  std::map<std::uint64_t, std::uint64_t> promised_;  ///< The tick that each must come back at.
};

}  // namespace sidestep::server
