#pragma once

#include <array>

#include "config/maps/level/feature.hpp"
#include "config/maps/load_map.hpp"
#include "config/maps/syntax/source.hpp"

namespace sidestep::config {

/// By convention, all that a layer of such a name holds is solid.
inline constexpr std::array<std::string_view, 4> kSolidLayerNames{"collision", "collisions",
                                                                  "solid", "walls"};

/// Decides what is solid, and remembers which rules had a part in it.
class SolidRules {
 public:
  /// Throws Error for a rule that is not one.
  SolidRules(const std::vector<std::string>& given, const Place& file);

  /// Unless the user gave rules, these are tried instead, and kept if they select something.
  void try_conventions(const std::vector<std::string>& conventions, const std::string& reason);
  /// Whether only conventions were tried, and none has selected anything.
  [[nodiscard]] bool is_undecided() const;

  bool selects(const Feature& feature);
  /// The same for one that is not on the map, so it counts for no rule.
  [[nodiscard]] bool would_select(const Feature& feature) const;
  [[nodiscard]] bool selects_its_object_layer(const Feature& feature) const;
  /// For an object that was not selected, though its maker may expect it to be.
  void warn_if_passed_over(const Feature& object, Warnings& warnings) const;

  [[nodiscard]] std::vector<UsedRule> used() const;
  void warn_of_idle_rules(Warnings& warnings) const;
  /// A sentence with rules that would select something, or nothing if there are none.
  [[nodiscard]] std::string advice() const;

 private:
  enum class Test {
    kLayer,
    kTileProperty,
    kLayerProperty,
    kObjectLayer,
    kObjectType,
    kObjectProperty,
    kTileShapes,
    kIntGrid,
    kTurf,
  };

  struct Rule {
    UsedRule shown;
    Test test = Test::kLayer;
    std::vector<std::string> words;  ///< Folded. One name, a name and a value, or a list.
    bool has_selected = false;
  };

  [[nodiscard]] Rule parse(const std::string& text, const std::string& reason) const;
  [[nodiscard]] bool passes(const Rule& rule, const Feature& feature,
                            const std::string& type) const;
  [[nodiscard]] bool has_turf(const std::vector<std::string>& paths, const std::string& turf) const;
  void note_candidates(const Feature& feature);

  Place file_;
  bool are_given_;
  std::vector<Rule> rules_;
  std::set<std::string> candidates_;
};

}  // namespace sidestep::config
