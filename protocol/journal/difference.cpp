#include "protocol/journal/difference.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "protocol/journal/choice_names.hpp"
#include "sim/predict/flat_codec.hpp"
#include "sim/world/unpacked_state.hpp"

namespace sidestep::journal {
namespace {

std::string shown(const sim::Value& value) {
  if (value.boolean()) return *value.boolean() ? "true" : "false";
  if (value.integer()) return std::to_string(*value.integer());
  if (value.string()) return '"' + *value.string() + '"';
  if (!value.real()) return value.table() ? "a table" : "nil";
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value.real()->number()).ptr};
}

std::string shown_key(const sim::Key& key) {
  const auto* name = std::get_if<std::string>(&key);
  return name ? '.' + *name : '[' + std::to_string(std::get<std::int64_t>(key)) + ']';
}

/// Null for an element of a list that is not by entity.
template <class Element>
sim::EntityId owner_of(const Element& element) {
  if constexpr (std::is_same_v<Element, sim::Entity>) return element.id;
  if constexpr (requires { element.entity; }) return element.entity;
  if constexpr (requires { element.walker; }) return element.walker;
  return {};
}

/// Each `descend` is given two values that differ, and adds to `found` the way to where they do.
struct DifferenceSearch {
  Difference found;

  void end(std::string one, std::string other) {
    found.one = std::move(one);
    found.other = std::move(other);
  }

  template <class T>
  void descend(const T& one, const T& other) {
    if constexpr (std::is_unsigned_v<T>) {
      end(std::to_string(one), std::to_string(other));
    } else if constexpr (sim::flat::Number<T>) {
      end(shown(static_cast<std::int64_t>(one)), shown(static_cast<std::int64_t>(other)));
    } else if constexpr (sim::flat::kIs<T, std::vector> || sim::flat::Array<T>) {
      descend_list(one, other);
    } else if constexpr (sim::flat::kIs<T, std::optional>) {
      if (one && other) return descend(*one, *other);
      end(one ? "present" : "absent", other ? "present" : "absent");
    } else if constexpr (sim::flat::kIs<T, std::variant>) {
      descend_choice(one, other);
    } else if constexpr (!std::is_empty_v<T>) {
      bool searching = true;
      visit_fields(one, [&](const char* name, const auto& field) {
        const auto& counterpart = sim::flat::same_field(other, one, field);
        if (!searching || field == counterpart) return;
        searching = false;
        found.field += (found.field.empty() ? "" : ".") + std::string{name};
        descend(field, counterpart);
      });
    }
  }

  void descend(const sim::Table& one, const sim::Table& other) {
    const auto [mine, theirs] = std::ranges::mismatch(one, other);
    const bool mine_is_first =
        theirs == other.end() || (mine != one.end() && mine->key < theirs->key);
    const sim::Key& key = (mine_is_first ? mine : theirs)->key;
    found.field += shown_key(key);
    const sim::Value& first = one.get(sim::view_of(key));
    const sim::Value& second = other.get(sim::view_of(key));
    if (first.table() && second.table()) return descend(*first.table(), *second.table());
    end(shown(first), shown(second));
  }

  template <class List>
  void descend_list(const List& one, const List& other) {
    const auto [mine, theirs] = std::ranges::mismatch(one, other);
    const sim::EntityId owner = owner_of(mine != one.end() ? *mine : *theirs);
    if (owner) found.entity = owner;
    if (!owner) found.field += '[' + std::to_string(mine - one.begin()) + ']';
    if (mine != one.end() && theirs != other.end()) return descend(*mine, *theirs);
    end(mine != one.end() ? "present" : "absent", theirs != other.end() ? "present" : "absent");
  }

  template <class Variant>
  void descend_choice(const Variant& one, const Variant& other) {
    const std::string name{name_of_choice(one)};
    if (one.index() != other.index()) return end(name, std::string{name_of_choice(other)});
    found.field += '.' + name;
    std::visit([&]<class Held>(const Held& held) { descend(held, std::get<Held>(other)); }, one);
  }
};

}  // namespace

std::optional<Difference> first_difference(const sim::WorldState& one,
                                           const sim::WorldState& other) {
  if (one == other) return std::nullopt;
  DifferenceSearch search;
  search.descend(sim::UnpackedState{one}, sim::UnpackedState{other});
  return search.found;
}

}  // namespace sidestep::journal
