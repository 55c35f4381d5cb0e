#pragma once

#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include "server/core/log.hpp"
#include "server/journal/verification.hpp"
#include "tests/server/journal/fake_disk.hpp"
#include "tests/server/rig.hpp"
#include "tests/support/temp_dir.hpp"

namespace sidestep::server {

/// It counts what happens, in the room's data.
inline const std::string kTallyScript = R"(
  local function count(what)
    return function(room) room.data[what] = (room.data[what] or 0) + 1 end
  end
  return {
    on_start = function(room) room:every(1, "ring") end,
    on_join = count "joins", on_leave = count "leaves", on_reload = count "reloads",
    on_message = count "messages", on_press = count "presses",
    on_tick = function(room) room.data.luck = math.random(1000) end,
    timers = { ring = count "rings" },
  })";

inline HostedWorld tally_world(const std::string& script = kTallyScript, int columns = 24) {
  return with_script(host_world(field_settings(), open_field(columns, 24)), script);
}

/// A server that records to a fake disk, and can be started again on it. Unless it is given a
/// database, each start has a new store, and so recovers from the journals.
struct Studio {
  explicit Studio(config::Settings chosen = patient_settings(), HostedWorld first = tally_world(),
                  Connector lasting = {})
      : settings{std::move(chosen)}, world{std::move(first)}, database{std::move(lasting)} {
    restart();
  }

  /// Unless the rig was stopped, this is a crash.
  void restart(Recovering recovering = Recovering::kAtOnce) {
    rig.emplace(std::vector{world}, settings, ++starts, &disk, recovering, database);
  }

  /// Joins, and walks about.
  Guest& join(const JoinRequest& request = {}) {
    Guest& guest = rig->join(client::Transport::kWebSocket, request);
    guest.input = {.stick_x = 30, .stick_y = -20};
    return guest;
  }

  [[nodiscard]] std::string& file(std::size_t index = 0) {
    return disk.files.at(disk.journals().at(index)).bytes;
  }

  void expect_all_verified() {
    EXPECT_FALSE(disk.journals().empty());
    for (const std::string& name : disk.journals()) {
      EXPECT_TRUE(verify_journal(JournalFile{disk.files.at(name).bytes}).verified()) << name;
    }
  }

  [[nodiscard]] const sim::WorldState& recovered() const {
    return rig->recovered.at(0).saved.state;
  }

  FakeDisk disk;
  config::Settings settings;
  HostedWorld world;
  Connector database;
  std::uint64_t starts = 0;
  std::optional<Rig> rig;
};

inline config::Settings journal_settings(const config::JournalSettings& journal) {
  config::Settings settings = patient_settings();
  settings.journal = journal;
  return settings;
}

/// What the server logs meanwhile.
inline std::string log_of(const std::function<void()>& work) {
  const test::TempDir folder;
  const std::filesystem::path file = folder.write("log", "");
  const int descriptor = open(file.c_str(), O_WRONLY);
  {
    const Logging logging{{}, descriptor};
    work();
  }
  close(descriptor);
  return test::read_file(file);
}

inline std::int64_t tally_of(const sim::Table& data, std::string_view what) {
  const std::int64_t* count = data.get(what).integer();
  return count != nullptr ? *count : 0;
}

/// The file with each record of this kind changed, and its checksums made good.
template <class Message>
std::string forged(const std::string& file, journal::RecordKind kind,
                   const std::function<void(Message&)>& change) {
  std::string out = journal::file_start();
  for (const journal::Record& record : journal::scan(file).records) {
    if (record.kind == journal::RecordKind::kEnd) return out + journal::file_end();
    std::string bytes = journal::unpack(record);
    if (record.kind == kind) {
      auto message = journal::parse<Message>(record);
      change(message);
      bytes = message.SerializeAsString();
    }
    out += journal::pack(record.kind, bytes);
  }
  return out;
}

}  // namespace sidestep::server
