#include "config/settings/setting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <type_traits>

#include "config/files/read_text.hpp"
#include "config/files/words.hpp"
#include "sim/core/names.hpp"
#include "sim/game/ready_made.hpp"

namespace sidestep::config {
namespace {

constexpr std::size_t kSecretFileBytes = 4096;

/// False unless all that stands between the commas is blank, or a whole number in range.
bool add_whole_numbers(std::vector<int>& numbers, std::string_view text, int least, int most) {
  for (const std::string_view word : split_on(text, ',')) {
    if (trim(word).empty()) continue;
    const auto whole = parse_whole(word, least, most);
    if (!whole) return false;
    numbers.push_back(static_cast<int>(*whole));
  }
  return true;
}

/// Reads one given value into whichever kind of field it is for.
struct FieldWriter {
  const std::string& name;
  const GivenValue& given;

  [[noreturn]] void reject(std::string_view wanted, std::string_view got) const {
    constexpr std::size_t kShownBytes = 80;
    given.where.fail("{} must be {}, not '{}'", name, wanted, got.substr(0, kShownBytes));
  }

  [[nodiscard]] const std::string& single() const {
    if (given.is_list) given.where.fail("{} must be one value, not a list", name);
    return given.items.front();
  }

  [[nodiscard]] std::string tidied(const TextForm& form, std::string_view text) const {
    std::optional<std::string> tidy = form.tidy(trim(text));
    if (!tidy) reject(form.description, text);
    return std::move(*tidy);
  }

  [[nodiscard]] bool is_auto() const { return usual_spelling(single()) == "auto"; }

  [[nodiscard]] double number(bool is_whole, double least, double most) const {
    const std::optional<double> value = parse_decimal(single());
    if (value && *value >= least && *value <= most && (!is_whole || *value == std::floor(*value))) {
      return *value;
    }
    reject(fmt::format("a {}number from {} to {}", is_whole ? "whole " : "", least, most),
           single());
  }

  [[nodiscard]] bool truth() const {
    const std::string word = usual_spelling(single());
    const bool yes = word == "true" || word == "yes" || word == "on" || word == "1";
    const bool no = word == "false" || word == "no" || word == "off" || word == "0";
    if (!yes && !no) reject("true or false", single());
    return yes;
  }

  [[nodiscard]] std::size_t choice(std::span<const std::string_view> names,
                                   const char* more) const {
    const auto found = std::ranges::find(names, usual_spelling(single()), usual_spelling);
    if (found == names.end()) reject("one of: " + join_with(names, ", ") + more, single());
    return found - names.begin();
  }

  void operator()(bool* value) const { *value = truth(); }

  void operator()(std::optional<bool>* value) const {
    *value = is_auto() ? std::nullopt : std::optional{truth()};
  }

  /// Brackets and semicolons only group the numbers for the eye, so one text can hold them too.
  void operator()(std::vector<sim::Box>* value) const {
    const std::string text = join_with(given.items, "; ");
    std::string words = text;
    std::ranges::replace_if(words, [](char c) { return c == '[' || c == ']' || c == ';'; }, ',');
    std::vector<int> numbers;
    bool is_sound = add_whole_numbers(numbers, words, 0, kLargestBody) && numbers.size() % 4 == 0;
    std::vector<sim::Box> boxes;
    for (auto box = numbers.begin(); is_sound && box != numbers.end(); box += 4) {
      is_sound = box[2] > 0 && box[3] > 0;
      boxes.push_back(sim::box_at({box[0], box[1]}, {box[2], box[3]}));
    }
    if (!is_sound || boxes.size() > sim::kMaxBoxesPerEntity) {
      reject(fmt::format("up to {} boxes, each [x, y, width, height] in whole pixels up to {}",
                         sim::kMaxBoxesPerEntity, kLargestBody),
             text);
    }
    *value = std::move(boxes);
  }

  /// A semicolon or a closing bracket ends a point, so one text can hold a path too.
  void operator()(std::vector<sim::Waypoint>* value) const {
    const std::string text = join_with(given.items, ", ");
    std::string words = text;
    std::ranges::replace(words, ']', ';');
    std::ranges::replace(words, '[', ',');
    std::vector<sim::Waypoint> path;
    for (const std::string_view point : split_on(words, ';')) {
      std::vector<int> numbers;
      const bool is_sound = add_whole_numbers(numbers, point, -kLongestPath, kLongestPath);
      if (is_sound && numbers.empty()) continue;
      if (!is_sound || numbers.size() < 2 || numbers.size() > 3 ||
          path.size() == sim::kMaxWaypoints) {
        reject(fmt::format("up to {} points, each [x, y] or [x, y, up] in whole pixels up to {}",
                           sim::kMaxWaypoints, kLongestPath),
               text);
      }
      path.push_back({numbers[0], numbers[1], numbers.size() == 3 ? numbers[2] : 0});
    }
    *value = std::move(path);
  }

  template <class Number>
  void operator()(const NumberField<Number>& field) const {
    *field.value = static_cast<Number>(number(std::is_integral_v<Number>, field.least, field.most));
  }

  void operator()(const AutoNumberField& field) const {
    *field.value =
        is_auto() ? std::nullopt : std::optional{number(field.is_whole, field.least, field.most)};
  }

  void operator()(const SizeField& field) const {
    const std::string text = ascii_lower(join_with(given.items, ", "));
    const auto sides = split_on(text, text.find('x') == std::string::npos ? ',' : 'x');
    const auto width = parse_whole(sides.front(), field.least, field.most);
    const auto height = parse_whole(sides.back(), field.least, field.most);
    if (sides.size() != 2 || !width || !height) {
      reject(fmt::format("{} in whole pixels from {} to {}", field.form, field.least, field.most),
             text);
    }
    *field.value = {static_cast<int>(*width), static_cast<int>(*height)};
  }

  void operator()(const TextField& field) const { *field.value = tidied(field.form, single()); }

  /// A list may also be one text with commas, which is all that a variable can hold.
  void operator()(const ListField& field) const {
    std::vector<std::string_view> items{given.items.begin(), given.items.end()};
    if (!given.is_list) items = split_on(given.items.front(), ',');
    std::vector<std::string> list;
    for (const std::string_view item : items) {
      if (!trim(item).empty()) list.push_back(tidied(field.form, item));
    }
    *field.value = std::move(list);
  }

  template <class Enum>
  void operator()(const ChoiceField<Enum>& field) const {
    *field.value = static_cast<Enum>(choice(field.names, ""));
  }

  void operator()(std::optional<sim::WorldKind>* value) const {
    if (is_auto()) return value->reset();
    *value = static_cast<sim::WorldKind>(choice(sim::kWorldKindNames, ", auto"));
  }

  void operator()(const SecretField& field) const {
    const std::string secret{trim(field.from_file ? secret_in_file() : single())};
    // An empty file is a failed mount more often than a wish to let everyone in.
    if (field.from_file && secret.empty()) given.where.fail("{} names an empty file", name);
    if (std::ranges::any_of(secret, [](unsigned char byte) { return byte < ' '; })) {
      given.where.fail("{}: the secret must be one line, to fit in an HTTP header", name);
    }
    *field.value = secret;
  }

  /// The path is not shown, since it may be the secret, put in the wrong setting.
  [[nodiscard]] std::string secret_in_file() const {
    const std::string& path = single();
    try {
      return read_text(resolve(given.holder, path), kSecretFileBytes);
    } catch (const Error&) {
      given.where.fail("{} must name a readable file of at most {} bytes", name, kSecretFileBytes);
    }
  }

  void operator()(std::filesystem::path* value) const {
    if (trim(single()).empty()) reject("a path", single());
    try {
      *value = resolve(given.holder, std::string{trim(single())});
    } catch (const Error& error) {
      given.where.fail("{}: {}", name, error.what());
    }
  }
};

struct FieldShower {
  static std::string in_quotes(std::string_view text) { return fmt::format("\"{}\"", text); }
  static std::string list_of(const auto& items, auto show) {
    return fmt::format("[{}]", join_with(items, ", ", show));
  }

  std::string operator()(const bool* value) const { return *value ? "true" : "false"; }
  std::string operator()(const std::optional<bool>* value) const {
    return *value ? (*this)(&**value) : in_quotes("auto");
  }
  std::string operator()(const std::optional<sim::WorldKind>* value) const {
    return in_quotes(*value ? sim::kWorldKindNames[static_cast<std::size_t>(**value)] : "auto");
  }
  std::string operator()(const std::vector<sim::Box>* boxes) const {
    return list_of(*boxes, [](const sim::Box& box) {
      const auto& [left, top, right, bottom] = box;
      return fmt::format("[{}, {}, {}, {}]", left, top, right - left, bottom - top);
    });
  }
  std::string operator()(const std::vector<sim::Waypoint>* path) const {
    return list_of(*path, [](const sim::Waypoint& point) {
      return fmt::format("[{}, {}, {}]", point.x, point.y, point.up);
    });
  }
  template <class Number>
  std::string operator()(const NumberField<Number>& field) const {
    return fmt::format("{}", *field.value);
  }
  std::string operator()(const AutoNumberField& field) const {
    return *field.value ? fmt::format("{}", **field.value) : in_quotes("auto");
  }
  std::string operator()(const SizeField& field) const {
    return fmt::format("[{}, {}]", field.value->width, field.value->height);
  }
  std::string operator()(const TextField& field) const { return in_quotes(*field.value); }
  std::string operator()(const ListField& field) const { return list_of(*field.value, in_quotes); }
  template <class Enum>
  std::string operator()(const ChoiceField<Enum>& field) const {
    return in_quotes(field.names[static_cast<std::size_t>(*field.value)]);
  }
  std::string operator()(const SecretField& field) const {
    return in_quotes(field.value->empty() ? "" : "(hidden)");
  }
  std::string operator()(const std::filesystem::path* value) const {
    return in_quotes(value->string());
  }
};

sim::KeyView key_for(const std::string& step) {
  std::int64_t number = 0;
  std::from_chars(step.data(), step.data() + step.size(), number);
  return std::to_string(number) == step ? sim::KeyView{number} : sim::KeyView{step};
}

void set_at_path(sim::Table& table, std::span<const std::string> path, sim::Value& value) {
  if (path.size() == 1) return table.set(key_for(path.front()), std::move(value));
  table.edit(key_for(path.front()), [&](sim::Value& inner) {
    if (!inner.table()) inner = sim::Table{};
    set_at_path(*inner.table(), path.subspan(1), value);
  });
}

}  // namespace

void assign(const Setting& setting, const GivenValue& given) {
  std::visit(FieldWriter{setting.name, given}, setting.field);
}

std::string show(const Setting& setting) { return std::visit(FieldShower{}, setting.field); }

std::string variable_for(std::string_view name) {
  constexpr std::string_view kServer = "server.";
  if (name.starts_with(kServer)) name.remove_prefix(kServer.size());
  std::string variable = "SIDESTEP_";
  for (const char letter : ascii_lower(name)) {
    const bool is_digit = letter >= '0' && letter <= '9';
    const bool is_letter = letter >= 'a' && letter <= 'z';
    variable += is_letter ? static_cast<char>(letter - 'a' + 'A') : is_digit ? letter : '_';
  }
  return variable;
}

std::string usual_spelling(std::string_view name) {
  std::string spelling = ascii_lower(trim(name));
  std::ranges::replace(spelling, '-', '_');
  return spelling;
}

bool set_nested(sim::Table& table, std::span<const std::string> path, sim::Value value) {
  if (std::ssize(path) + value.depth() > sim::kMaxValueDepth) return false;
  set_at_path(table, path, value);
  return true;
}

}  // namespace sidestep::config
