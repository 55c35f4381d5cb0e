#include "sim/predict/difference.hpp"

#include "sim/characters/state_names.hpp"
#include "sim/core/names.hpp"
#include "sim/predict/flat_codec.hpp"
#include "sim/world/parts.hpp"

namespace sidestep::sim {
namespace {

/// To two places, since the library's way of writing any double is large in a browser.
std::string hundredths_text(std::int64_t hundredths) {
  const std::int64_t size = hundredths < 0 ? -hundredths : hundredths;
  std::string text = (hundredths < 0 ? "-" : "") + std::to_string(size / 100);
  if (size % 100 != 0) text += '.' + std::to_string(100 + size % 100).substr(1);
  return text;
}

std::string fixed_text(Fixed number, int times = 1) {
  const std::int64_t half = number.raw < 0 ? -Fixed::kOne / 2 : Fixed::kOne / 2;
  return hundredths_text((number.raw * times * 100 + half) / Fixed::kOne);
}

std::string value_text(const Value& value) {
  constexpr double kLargest = 1e15;
  constexpr std::size_t kLongest = 40;
  if (value.boolean()) return *value.boolean() ? "true" : "false";
  if (value.integer()) return std::to_string(*value.integer());
  if (value.string())
    return value.string()->size() > kLongest ? "a text" : '"' + *value.string() + '"';
  if (!value.real()) return value.table() ? "a table" : "nil";
  const double number = value.real()->number();
  if (!(number > -kLargest && number < kLargest)) return "a number";
  return hundredths_text(static_cast<std::int64_t>(number * 100 + (number < 0 ? -0.5 : 0.5)));
}

class DifferenceList {
 public:
  void add(std::string_view field, std::string_view predicted, std::string_view truth) {
    constexpr int kMostShown = 4;
    if (++count_ > kMostShown) return;
    text_.append(text_.empty() ? "" : "; ").append(field);
    if (predicted == truth) return;
    text_.append(": predicted ").append(predicted).append(", server ").append(truth);
  }

  void compare(std::string_view field, std::string_view predicted, std::string_view truth) {
    if (predicted != truth) add(field, predicted, truth);
  }

  void compare(std::string_view field, Fixed predicted, Fixed truth, int times = 1) {
    if (predicted != truth) add(field, fixed_text(predicted, times), fixed_text(truth, times));
  }

  void compare(const std::string& path, const Table& predicted, const Table& truth) {
    predicted.for_each_difference(truth, [&](const Key& key, const Value& one, const Value& other) {
      const auto* name = std::get_if<std::string>(&key);
      const std::string field =
          name ? path + (path.empty() ? "" : ".") + *name
               : path + '[' + std::to_string(*std::get_if<std::int64_t>(&key)) + ']';
      const auto holds_no_scalar = [](const Value& value) {
        return value.table() || value.is_nil();
      };
      if (!holds_no_scalar(one) || !holds_no_scalar(other)) {
        return add(field, value_text(one), value_text(other));
      }
      compare(field, one.table() ? *one.table() : Table{},
              other.table() ? *other.table() : Table{});
    });
  }

  /// Each field of a struct, but for those that have been compared in their own units.
  void compare(const flat::Type& type, const void* predicted, const void* truth,
               std::initializer_list<std::string_view> done) {
    for (const flat::Type& part : type.parts) {
      const void* one = flat::field_in(type, part, predicted);
      const void* other = flat::field_in(type, part, truth);
      if (part.equal(one, other) || std::ranges::count(done, part.name) > 0) continue;
      const auto shown = [&](const void* field) {
        return part.form == flat::Form::kNumber
                   ? std::to_string(static_cast<std::int64_t>(part.look(field).number))
                   : "";
      };
      add(part.name, shown(one), shown(other));
    }
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
  int count_ = 0;
};

}  // namespace

PlayerRecord record_of_player(const World& world, EntityId player) {
  const Entity& entity = *world.find(player);
  return {world.ticks(), entity, needed_character(world, entity), world.properties(player),
          world.host_data(player)};
}

std::string describe_difference(const World& world, const PlayerRecord& predicted,
                                const PlayerRecord& truth) {
  const Kernel& kernel = world.parts().kernel;
  const int rate = world.game().tick_rate;
  const Character& mine = predicted.character;
  const Character& theirs = truth.character;
  const Position& here = predicted.entity.position;
  const Position& there = truth.entity.position;
  DifferenceList list;
  list.compare("speed", predicted.entity.spec.speed, truth.entity.spec.speed, rate);
  list.compare(flat::type_of<EntitySpec>(), &predicted.entity.spec, &truth.entity.spec, {"speed"});
  list.compare("", predicted.host_data, truth.host_data);
  list.compare("action_state", name_of_state(kernel, StateTrack::kAction, mine.action),
               name_of_state(kernel, StateTrack::kAction, theirs.action));
  list.compare("move_state", name_of_state(kernel, StateTrack::kMove, mine.move),
               name_of_state(kernel, StateTrack::kMove, theirs.move));
  list.compare(flat::type_of<Character>(), &mine, &theirs, {"move", "action", "velocity"});
  list.compare("level", world.game().levels[here.level].name,
               world.game().levels[there.level].name);
  list.compare("x", here.x, there.x);
  list.compare("y", here.y, there.y);
  list.compare("elevation", here.elevation, there.elevation);
  list.compare("velocity.x", mine.velocity.x, theirs.velocity.x, rate);
  list.compare("velocity.y", mine.velocity.y, theirs.velocity.y, rate);
  list.compare("velocity.up", mine.velocity.up, theirs.velocity.up, rate);
  list.compare("facing", kFacingNames[static_cast<std::size_t>(predicted.entity.motion.facing)],
               kFacingNames[static_cast<std::size_t>(truth.entity.motion.facing)]);
  list.compare("properties", predicted.properties, truth.properties);
  return list.text();
}

}  // namespace sidestep::sim
