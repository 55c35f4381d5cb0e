#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "sim/sectors/room/probe.hpp"
#include "sim/world/world.hpp"

namespace sidestep::sim::hallways {

struct Bay {
  int length = 128;
  int floor = 0;
  int ceiling = 128;
  int tag = 0;
  /// Of the line at its east end, whose front faces west.
  int special = 0;
  int line_tag = 0;
  int line_flags = 0;
};

inline constexpr int kBreadth = 256;
inline constexpr int kMiddle = kBreadth / 2;
inline constexpr EntityKindId kCrate = 1;   ///< It falls, and is no character.
inline constexpr EntityKindId kWalker = 2;  ///< It neither falls nor is a character.
inline constexpr EntityKindId kCoin = 3;    ///< It is not solid.

/// Sectors in a row from x = 0 eastward, and from y = 0 to `kBreadth`. Line i is the east end of
/// sector i.
SectorMap row_of(const std::vector<Bay>& bays);

/// Its bodies are 32 wide and 56 tall, but for the coin, and step up 24.
Game game_on(SectorMap map, int tick_rate = 35);

constexpr Fixed px(std::int64_t pixels) { return Fixed::from_pixels(pixels); }

/// As in "line 2", "sector 0", "e1" or "inside e1".
std::string label_of(const Thing& thing);

/// Writes down all that it hears.
class Scribe : public Behaviour {
 public:
  std::vector<std::string> lines;
  std::function<void(const std::string&, const Contact&)> then;
  std::function<bool(const Question&)> answer;
  bool harms = true;

  [[nodiscard]] bool may_enter(const World&, const Question& it) const override { return ask(it); }
  [[nodiscard]] bool may_cross(const World&, const Question& it) const override { return ask(it); }
  void entered(World&, const Contact& it) override { note("entered", it); }
  void exited(World&, const Contact& it) override { note("exited", it); }
  void crossed(World&, const Contact& it) override { note("crossed", it); }
  void uncrossed(World&, const Contact& it) override { note("uncrossed", it); }
  void bumped(World&, const Contact& it) override { note("bumped", it); }
  void used(World&, const Contact& it) override { note("used", it); }
  void shot(World&, const Contact& it) override { note("shot", it); }
  void exit_reached(World&, const Contact& it, bool secret) override {
    note(secret ? "left secretly by" : "left by", it);
  }
  bool squished(World&, const Contact& it) override {
    note("squished by", it);
    return harms;
  }

 private:
  [[nodiscard]] bool ask(const Question& it) const { return answer ? answer(it) : it.usual_answer; }
  void note(const std::string& what, const Contact& contact);
};

std::shared_ptr<const Game> share_faultless(const Game& game);

/// A world on such a map, spoken of in the map's coordinates.
class Hallway {
 public:
  /// A template, or g++ would take a list of bays in braces for a game.
  template <std::same_as<Game> Deduced>
  explicit Hallway(const Deduced& game) : world{share_faultless(game)} {}
  explicit Hallway(const std::vector<Bay>& bays) : Hallway{game_on(row_of(bays))} {}

  /// The scribe hears as every line and sector, or else as the player.
  void listen_to_map();
  void listen_to_player();
  std::vector<std::string> heard();

  /// On the floor, if `z` is below it.
  EntityId put(EntityKindId kind, int x, int y = kMiddle, int z = -1000);
  [[nodiscard]] sectors::Vec at(EntityId id) const { return sector_body(*world.find(id)).at; }
  [[nodiscard]] std::int64_t x(EntityId id) const { return at(id).x.floor(); }
  [[nodiscard]] Fixed z(EntityId id) const { return world.find(id)->position.elevation; }
  [[nodiscard]] SectorState bay(std::uint32_t index) const { return *world.sector({index}); }

  /// A stride to the east.
  Travelled go(EntityId id, int by) { return world.travel(id, {{px(by), {}, {}}}); }
  /// Ticks of the planes and of loose things, with no character states.
  void run(int ticks);
  /// Runs until the sector is still, or pauses, and says how many ticks that took.
  int run_leg(std::uint32_t index);

  World world;
  std::shared_ptr<Scribe> scribe = std::make_shared<Scribe>();
};

inline constexpr Point kEast{1, 0};
inline constexpr Point kWest{-1, 0};

}  // namespace sidestep::sim::hallways
