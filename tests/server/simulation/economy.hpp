#pragma once

#include "tests/server/journal/fake_disk.hpp"
#include "tests/server/simulation/seeded_secrets.hpp"
#include "tests/server/store/bazaar.hpp"
#include "tests/server/store/faulty_store.hpp"

namespace sidestep::server {

/// The real lobby, rooms, store and clients play the bazaar, under faults that all come from one
/// seed; see docs/testing.md. The store is audited after every commit, so wherever a crash could
/// leave it.
class Economy {
 public:
  explicit Economy(std::uint64_t seed);

  /// Faults, then calm, and then all leave. Throws std::runtime_error at the first thing that is
  /// wrong.
  void run();

  bool tears_transactions = false;  ///< A fault that nothing could survive, for the audit to find.
  std::map<std::string, int> counts;  ///< How often each sort of thing happened.

 private:
  struct Trader {
    std::string user_id;
    std::string former_user_id;
    Guest* guest = nullptr;
    std::string resume;
    bool is_asking = false;
    std::optional<Grant> grant;  ///< Until they dial. Its seat may have gone.
  };

  bool one_in(int count) { return random_.below(count) == 0; }
  bool happens(int rarity, const std::string& what);
  std::string any_vault() { return "vault" + std::to_string(random_.below(3)); }

  void tick(bool faults);
  void start_server();
  void drain(bool closes_rooms);
  void trouble_store();
  void trouble_server();
  void command_any_room();
  void trouble(Trader& trader);
  void play(Trader& trader, bool faults);
  void trade(Guest& guest);
  void ask_for_seat(Trader& trader, bool faults);

  void audit();
  void check_server();
  void check_ending();

  SeededSecrets secrets_;
  sim::Random random_;
  config::Settings settings_ = bazaar_settings();
  bool has_doorman_;
  int edition_ = 0;
  std::optional<FakeDisk> disk_;
  FaultyStore database_{database_in_memory()};
  std::optional<Rig> rig_;
  std::vector<Trader> traders_;
  // For how many more ticks each is out of action.
  int outage_ticks_ = 0;
  int stall_ticks_ = 0;
  int serials_ = 0;
  std::int64_t gold_ = 0;                    ///< By all the events that have left the server.
  std::map<std::int64_t, std::string> ids_;  ///< Of those events, by their serials.
  std::set<std::string> used_ids_;
  std::optional<std::string> complaint_;  ///< The server would catch it if the audit threw.
};

}  // namespace sidestep::server
