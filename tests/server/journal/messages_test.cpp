#include "tests/server/journal/studio.hpp"

namespace sidestep::server {
namespace {

/// Sends a message in the middle of play, and another as the guest's last words.
bool journal_holds_messages(const HostedWorld& world, bool spectator) {
  Studio studio{patient_settings(), world};
  Guest& guest = studio.join({.profile = {.spectator = spectator}});
  guest.tell_script("unusual name");
  studio.rig->run(2);
  guest.tell_script("unusual name");
  studio.rig->run(1);
  studio.rig->router.lost(guest.connection, true, studio.rig->now);
  studio.rig->run(30);
  EXPECT_TRUE(studio.rig->stop());
  studio.expect_all_verified();

  const JournalFile file{studio.file()};
  return std::ranges::any_of(file.records(), [](const journal::Record& record) {
    return record.kind == journal::RecordKind::kSteps &&
           journal::parse<stored::Steps>(record).SerializeAsString().find("unusual name") !=
               std::string::npos;
  });
}

TEST(RecordedMessages, AreOnlyThoseThatAHandlerReads) {
  EXPECT_TRUE(journal_holds_messages(tally_world(), false));
  EXPECT_FALSE(journal_holds_messages(tally_world(), true));
  EXPECT_FALSE(journal_holds_messages(tally_world("return {on_tick = function() end}"), false));
  EXPECT_FALSE(journal_holds_messages(host_world(field_settings(), open_field(8, 8)), false));
}

}  // namespace
}  // namespace sidestep::server
