#pragma once

#include "script/script.hpp"

namespace sidestep::script {

/// Why something was refused, or why a connection ended.
struct Denial {
  std::string code;
  std::string message;
};

/// One who has been given a seat.
struct Entrant {
  Person person;
  std::uint32_t entity = 0;  ///< The id that clients know them by. 0 for a spectator.
};

/// The lists of what a client has been sent.
enum class Received : std::uint8_t { kMessages, kChat, kHits, kRefusals, kCorrections };
inline constexpr std::size_t kReceivedCount = 5;

/// What a test says of one who joins, beyond what their request would.
struct ClientRequest {
  std::optional<sim::Table> save;       ///< It replaces the one that they had.
  std::optional<double> delay_seconds;  ///< Of a round trip. With one, their client predicts.
};

struct RoomRequest {
  std::string world;
  std::string name;  ///< Empty: as the lobby would name it.
  std::uint64_t seed = 0;
  sim::Value options;
  sim::Table match;
};

/// A room and its clients, as a game's test drives them; see docs/game-tests.md. Any call may throw
/// a std::exception that tells the test's author what was wrong.
class TestedRoom {
 public:
  virtual ~TestedRoom() = default;

  /// A world with no script has an empty one.
  virtual Script& script() = 0;
  /// Follows what a test has done in that script's state, and comes before any call below.
  virtual void end_step() = 0;

  [[nodiscard]] virtual int tick_rate() const = 0;
  virtual void tick() = 0;
  virtual std::variant<sim::Value, Denial> command(const std::string& name, const sim::Value& value,
                                                   const std::string& key) = 0;

  /// The room counts the others' seats itself. This may take their seat in another
  /// of the test's rooms away.
  virtual std::variant<Entrant, Denial> join(const Applicant& applicant,
                                             const ClientRequest& client) = 0;
  virtual void drop(Person person) = 0;
  virtual std::optional<Denial> resume(Person person) = 0;
  virtual void leave(Person person) = 0;

  /// Moves them to another of the test's rooms. If that refuses, they stay, and the script is told.
  virtual std::variant<Entrant, Denial> accept_transfer(Person person, TestedRoom& target) = 0;
  virtual void refuse_transfer(Person person, const Denial& why) = 0;

  virtual void hold(Person person, const sim::Intent& intent) = 0;
  virtual void press(Person person, std::uint32_t button) = 0;
  virtual void send(Person person, const std::string& name, const sim::Value& value) = 0;
  virtual void say(Person person, const std::string& text) = 0;
  /// `entity` is a client's id for it, or 0 to stop.
  virtual void follow(Person person, std::uint32_t entity) = 0;

  /// These three are lists, of all since the last `clear`.
  virtual sim::Table received(Person person, Received list) = 0;
  virtual sim::Table events() = 0;
  virtual sim::Table transfers() = 0;
  virtual void clear() = 0;

  virtual sim::Table view(Person person) = 0;
  /// One of the view's entities, or nil.
  virtual sim::Value seen(Person person, std::uint32_t entity) = 0;
  /// Nothing while they are connected.
  virtual std::optional<Denial> ending(Person person) = 0;
};

}  // namespace sidestep::script
