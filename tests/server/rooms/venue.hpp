#pragma once

#include "protocol/values/value_codec.hpp"
#include "server/scripts/json.hpp"
#include "tests/server/journal/studio.hpp"

namespace sidestep::server {

/// A recording server for a script with these handlers. They may call `note(room, text)`, which
/// adds to a list in the room's data.
struct Venue : Studio {
  explicit Venue(const std::string& handlers,
                 const config::WorldSettings& chosen = field_settings())
      : Studio{patient_settings(), world_with(handlers, chosen)} {}

  static HostedWorld world_with(const std::string& handlers,
                                const config::WorldSettings& chosen = field_settings()) {
    return with_script(host_world(chosen, open_field(24, 24)), R"(
      local function note(room, text)
        room.data.notes = (room.data.notes and room.data.notes .. ', ' or '') .. text
      end
      return {)" + handlers + '}');
  }

  static JoinRequest as(const std::string& name, const std::string& room = "den",
                        const std::string& options = "") {
    return {.room = room, .profile = {.name = name, .options = options}};
  }

  static JoinRequest watching(const std::string& name, const std::string& room = "den") {
    return {.room = room, .profile = {.name = name, .spectator = true}};
  }

  /// A room's name, or a refusal's code and message.
  static std::string in_words(const JoinAnswer& answer) {
    if (const auto* grant = std::get_if<Grant>(&answer)) return grant->seat->room->name;
    return in_words(std::get<Refusal>(answer));
  }

  static std::string in_words(const Refusal& refusal) {
    return std::string{code_of(refusal.cause)} + ": " + refusal.message;
  }

  /// Each custom message that the guest has had, as its name and JSON.
  static std::vector<std::string> customs(const Guest& guest) {
    std::vector<std::string> all;
    for (const v1::ServerMessage& message : guest.messages) {
      if (!message.has_custom()) continue;
      const sim::Value value = *protocol::read_value(message.custom().value());
      all.push_back(message.custom().name() + (value.is_nil() ? "" : ' ' + to_json(value)));
    }
    return all;
  }

  std::string ask(const JoinRequest& request) { return in_words(rig->ask(request)); }

  /// In one packet over a WebSocket, so that one tick hears them all. Those that start with a
  /// slash are custom messages of that name, and the rest are chat.
  void say_at_once(Guest& guest, std::initializer_list<std::string> lines) {
    v1::ClientPacket packet;
    for (const std::string& line : lines) {
      v1::ClientMessage& message = *packet.add_messages();
      line.starts_with('/') ? message.mutable_custom()->set_name(line.substr(1))
                            : message.mutable_chat()->set_text(line);
    }
    rig->inject(guest, packet.SerializeAsString());
  }

  /// Does not wait for the room. Each answer is added to `answers`.
  void start_join(const JoinRequest& request) {
    const JoinOutcome outcome = rig->lobby.join(request, rig->now);
    const auto keep = [this, name = request.profile.name](const JoinAnswer& answer, Time) {
      answers.push_back(name + ' ' + in_words(answer));
    };
    if (const auto* refusal = std::get_if<Refusal>(&outcome)) return keep(*refusal, rig->now);
    if (const auto* grant = std::get_if<Grant>(&outcome)) return keep(*grant, rig->now);
    rig->lobby.when_answered(std::get<PendingJoin>(outcome), keep);
  }

  /// Likewise, to the oldest room.
  void start_command(const Command& command) {
    const auto keep = [this](const CommandAnswer& answer) {
      const auto* refusal = std::get_if<Refusal>(&answer);
      answers.push_back(refusal != nullptr ? std::string{code_of(refusal->cause)}
                                           : std::get<std::string>(answer));
    };
    rig->lobby.command(entry().id, command, keep, rig->now);
  }

  /// Its answer, or a refusal's code.
  std::string command(const Command& given) {
    answers.clear();
    start_command(given);
    while (answers.empty()) rig->run(1);
    return answers[0];
  }

  /// These are of the oldest room.
  [[nodiscard]] const RoomEntry& entry() const { return rig->lobby.rooms().begin()->second; }
  [[nodiscard]] std::string notes() const {
    const std::string* text = rig->find(entry().id)->world().room_data().get("notes").string();
    return text != nullptr ? *text : "";
  }

  [[nodiscard]] std::uint64_t script_failures() const {
    std::uint64_t total = 0;
    for (const Counter& each : rig->metrics.script_failures.counters) total += each.value();
    return total;
  }

  /// All that is in the journals, unpacked.
  [[nodiscard]] std::string recorded() const {
    std::string all;
    for (const std::string& name : disk.journals()) {
      for (const journal::Record& record : journal::scan(disk.files.at(name).bytes).records) {
        if (record.kind != journal::RecordKind::kEnd) all += journal::unpack(record);
      }
    }
    return all;
  }

  /// Drains the server, and checks every journal.
  void stop_and_verify() {
    EXPECT_TRUE(rig->stop());
    expect_all_verified();
  }

  std::vector<std::string> answers;
};

}  // namespace sidestep::server
