#include "sim/sectors/room/specials.hpp"

#include <array>
#include <cstddef>

namespace sidestep::sim {
namespace {

/// The numbers that have one effect; 0 is none. Each `Trigger` in turn has a column for a line that
/// works once, and one for a line that repeats. A shot has only the second.
struct SpecialRow {
  Effect effect;
  int speed;
  std::array<int, 7> numbers;
  std::string_view key;
};

// clang-format off
constexpr SpecialRow kSpecialRows[] = {
    //                          speed   W1   WR   S1   SR   D1   DR  GR
    {Effect::kOpenAndClose,       2, {   4,  90,  29,  63,   0,   1,  0}},
    {Effect::kOpenAndClose,       2, {   0,   0,   0,   0,   0,  26,  0}, "blue_key"},
    {Effect::kOpenAndClose,       2, {   0,   0,   0,   0,   0,  27,  0}, "yellow_key"},
    {Effect::kOpenAndClose,       2, {   0,   0,   0,   0,   0,  28,  0}, "red_key"},
    {Effect::kOpenAndClose,       8, { 108, 105, 111, 114,   0, 117,  0}},
    {Effect::kOpen,               2, {   2,  86, 103,  61,  31,   0, 46}},
    {Effect::kOpen,               2, {   0,   0,   0,   0,  32,   0,  0}, "blue_key"},
    {Effect::kOpen,               2, {   0,   0,   0,   0,  33,   0,  0}, "red_key"},
    {Effect::kOpen,               2, {   0,   0,   0,   0,  34,   0,  0}, "yellow_key"},
    {Effect::kOpen,               8, { 109, 106, 112, 115, 118,   0,  0}},
    {Effect::kOpen,               8, {   0,   0, 133,  99,   0,   0,  0}, "blue_key"},
    {Effect::kOpen,               8, {   0,   0, 135, 134,   0,   0,  0}, "red_key"},
    {Effect::kOpen,               8, {   0,   0, 137, 136,   0,   0,  0}, "yellow_key"},
    {Effect::kClose,              2, {   3,  75,  50,  42,   0,   0,  0}},
    {Effect::kClose,              8, { 110, 107, 113, 116,   0,   0,  0}},
    {Effect::kCloseAndOpen,       2, {  16,  76,   0,   0,   0,   0,  0}},
    {Effect::kLift,               4, {  10,  88,  21,  62,   0,   0,  0}},
    {Effect::kLift,               8, { 121, 120, 122, 123,   0,   0,  0}},
    {Effect::kDownToLowest,       1, {  38,  82,  23,  60,   0,   0,  0}},
    {Effect::kDownToHighest,      1, {  19,  83, 102,  45,   0,   0,  0}},
    {Effect::kDownToAboveHighest, 4, {  36,  98,  71,  70,   0,   0,  0}},
    {Effect::kUpToNext,           1, { 119, 128,  18,  69,   0,   0,  0}},
    {Effect::kUpToNext,           4, { 130, 129, 131, 132,   0,   0,  0}},
    {Effect::kUpToCeiling,        1, {   5,  91, 101,  64,   0,   0,  0}},
    {Effect::kTeleport,           0, {  39,  97,   0,   0,   0,   0,  0}},
    {Effect::kTeleport,           0, { 125, 126,   0,   0,   0,   0,  0}},
    // An exit is never spent, since every player in the room may want it.
    {Effect::kExit,               0, {   0,  52,   0,  11,   0,   0,  0}},
    {Effect::kSecretExit,         0, {   0, 124,   0,  51,   0,   0,  0}},
};
// clang-format on

constexpr auto kSpecialsByNumber = [] {
  std::array<Special, 138> all{};
  for (const SpecialRow& row : kSpecialRows) {
    for (std::size_t column = 0; column < row.numbers.size(); ++column) {
      const int number = row.numbers[column];
      const auto trigger = static_cast<Trigger>(column / 2);
      const bool once = column % 2 == 0 && trigger != Trigger::kShot;
      all[number] = {number, trigger, once, row.effect, row.speed, row.key};
    }
  }
  for (const int number : {1, 4, 10, 39, 46, 88, 97}) all[number].who = Special::For::kAll;
  for (const int number : {125, 126}) all[number].who = Special::For::kOthers;
  return all;
}();

}  // namespace

std::optional<Special> find_special(int number) {
  if (number <= 0 || number >= static_cast<int>(kSpecialsByNumber.size())) return std::nullopt;
  const Special& special = kSpecialsByNumber[number];
  return special.number == number ? std::optional{special} : std::nullopt;
}

}  // namespace sidestep::sim
