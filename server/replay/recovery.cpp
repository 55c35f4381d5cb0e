#include "server/replay/recovery.hpp"

#include <algorithm>
#include <set>

#include "server/journal/room_codec.hpp"
#include "server/log/log.hpp"
#include "server/replay/playback.hpp"

namespace sidestep::server {
namespace {

/// Notes whether the steps since the last checkpoint still lead to their hashes.
struct HashWatch final : Audience {
  explicit HashWatch(const sim::World& watched) : world{watched} {}
  void hashed(std::uint64_t recorded) override {
    all_match = all_match && recorded == world.hash();
  }

  const sim::World& world;
  bool all_match = true;
};

class Recovery {
 public:
  Recovery(Disk& disk, const HostedWorlds& worlds, Scribe& scribe)
      : disk_{disk}, worlds_{worlds}, scribe_{scribe} {}

  std::vector<RecoveredRoom> run() && {
    for (const Disk::File& file : disk_.list()) {
      names_.insert(file.name);
      if (file.name.ends_with(".journal")) files_.push_back({file});
    }
    std::erase_if(files_, [&](Found& found) { return !attempt(found, &Recovery::look_at); });
    // A later file of the same room, or of the same name, comes first and wins.
    std::ranges::sort(files_, std::greater{}, [](const Found& found) {
      return std::tuple{found.header.opened_ms(), found.header.part(), found.file.name};
    });
    for (Found& found : files_) attempt(found, &Recovery::take_up);
    std::ranges::reverse(rooms_);
    return std::move(rooms_);
  }

 private:
  struct Found {
    Disk::File file;
    stored::Header header;
    bool finished = false;
  };

  bool attempt(Found& found, void (Recovery::*work)(Found&)) {
    try {
      (this->*work)(found);
      return true;
    } catch (const std::system_error& error) {
      log_error("a journal cannot be read, and is left as it is: {}", error.what());
      scribe_.shelf().put(found.file.name, 0);
    } catch (const std::exception& error) {
      set_aside(found.file.name, error.what());
    }
    return false;
  }

  /// Reads only the ends of the file, since a folder may hold gigabytes of finished ones.
  void look_at(Found& found) {
    constexpr std::size_t kHeaderBytes = 4096;
    const std::string mark = journal::file_end();
    const Disk::File& file = found.file;
    found.header = read_journal_header(disk_.read(file.name, 0, kHeaderBytes));
    found.finished = disk_.read(file.name, file.bytes - mark.size(), mark.size()) == mark;
  }

  void take_up(Found& found) {
    const Disk::File& file = found.file;
    const stored::Header& header = found.header;
    if (found.finished) {
      scribe_.shelf().put_finished(file);
      seeds_.insert(header.seed());
      return;
    }
    if (file.bytes > kMostJournalBytes) throw journal::Unreadable{"it is longer than 2 GiB"};
    const JournalFile journal{disk_.read(file.name, 0, file.bytes)};
    const std::shared_ptr<const HostedWorld> world = world_of(journal);
    const std::pair name{world->settings.name, header.room()};
    if (journal.is_finished() || seeds_.contains(header.seed()) || room_names_.contains(name)) {
      const std::size_t end =
          journal.is_finished() ? journal.records().back().offset : journal.sound_bytes();
      scribe_.shelf().put(file.name, file.bytes);
      scribe_.shelf().finish(file.name, end);
    } else {
      rooms_.push_back(play_out(journal, world, file.name));
      room_names_.insert(name);
      scribe_.shelf().put(file.name, file.bytes);
      scribe_.carry_on(header.seed(),
                       {file.name, journal.sound_bytes(), header.opened_ms(), header.part()});
    }
    seeds_.insert(header.seed());
  }

  std::shared_ptr<const HostedWorld> world_of(const JournalFile& journal) {
    std::shared_ptr<const HostedWorld>& world =
        recorded_worlds_[std::string{journal.world().packed}];
    if (world) return world;
    HostedWorld recorded = from_stored(journal::parse<stored::World>(journal.world()));
    const auto same =
        std::ranges::find_if(worlds_, [&](auto& each) { return same_world(*each, recorded); });
    world =
        same != worlds_.end() ? *same : std::make_shared<const HostedWorld>(std::move(recorded));
    return world;
  }

  RecoveredRoom play_out(const JournalFile& journal,
                         const std::shared_ptr<const HostedWorld>& world, const std::string& file) {
    const stored::Header& header = journal.header();
    ScriptHost nobody;  // What the script said, it said the first time.
    Simulation simulation{world, header.seed(), header.room(), limits_for_playback(header.limits()),
                          nobody};
    HashWatch watch{simulation.world()};
    Playback playback{journal, journal.checkpoints().back(), simulation, watch};
    while (playback.advance()) {
    }
    SavedRoom saved{simulation.world().save(), playback.seats(), simulation.script()};
    std::erase_if(saved.seats, [](auto& seat) { return !seat.entity && !seat.profile.spectator; });

    log_info("room {} is recovered from {}, at tick {} with {} seats", header.room(), file,
             saved.state.ticks, saved.seats.size());
    if (journal.torn_bytes() > 0) {
      log_warning("{}: a torn tail of {} bytes is cut off", file, journal.torn_bytes());
    }
    if (!watch.all_match) {
      log_warning("room {} may differ from how it was: the steps since its last checkpoint {}",
                  header.room(),
                  journal.has_our_rules() ? "do not give their hashes" : "ran under other rules");
    }
    scribe_.metrics().rooms_recovered.add();
    return {{header.room(), header.named(), header.seed(), world}, std::move(saved)};
  }

  void set_aside(const std::string& name, std::string_view why) {
    std::string aside = name + ".set-aside";
    for (int count = 2; names_.contains(aside); ++count) {
      aside = fmt::format("{}.set-aside-{}", name, count);
    }
    scribe_.metrics().journals_set_aside.add();
    try {
      disk_.rename(name, aside);
      log_error("{} is set aside as {}, unchanged: {}", name, aside, why);
    } catch (const std::system_error& error) {
      log_error("{} is left as it is: {}; and it cannot be set aside: {}", name, why, error.what());
      scribe_.shelf().put(name, 0);
    }
  }

  Disk& disk_;
  const HostedWorlds& worlds_;
  Scribe& scribe_;
  std::set<std::string> names_;
  std::vector<Found> files_;
  std::map<std::string, std::shared_ptr<const HostedWorld>> recorded_worlds_;  ///< By their record.
  std::set<std::uint64_t> seeds_;                             ///< Of rooms that are accounted for.
  std::set<std::pair<std::string, std::string>> room_names_;  ///< Of those recovered, by world.
  std::vector<RecoveredRoom> rooms_;
};

}  // namespace

std::vector<RecoveredRoom> recover_rooms(Disk& disk, const HostedWorlds& worlds, Scribe& scribe) {
  return Recovery{disk, worlds, scribe}.run();
}

}  // namespace sidestep::server
