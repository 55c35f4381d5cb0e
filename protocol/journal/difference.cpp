#include "protocol/journal/difference.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "protocol/journal/choice_names.hpp"
#include "sim/core/field_types.hpp"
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
/// What builds text is kept from being inlined, since there would be a copy for each type.
struct DifferenceSearch {
  Difference found;

  [[gnu::noinline]] void enter_field(std::string_view name) {
    if (!found.field.empty()) found.field += '.';
    found.field += name;
  }

  [[gnu::noinline]] void enter_element(sim::EntityId owner, std::size_t index) {
    if (owner) found.entity = owner;
    if (!owner) found.field += '[' + std::to_string(index) + ']';
  }

  [[gnu::noinline]] void end(std::string_view one, std::string_view other) {
    found.one = one;
    found.other = other;
  }

  template <class Wide>
  [[gnu::noinline]] void end_at_numbers(Wide one, Wide other) {
    end(std::to_string(one), std::to_string(other));
  }

  void end_at_presence(bool one, bool other) {
    end(one ? "present" : "absent", other ? "present" : "absent");
  }

  struct Fields {
    DifferenceSearch& search;
    sim::StructPair structs;
    bool searching = true;

    [[gnu::noinline]] void operator()(const char* name, const auto& field) {
      if (!searching || field == structs.counterpart(field)) return;
      searching = false;
      search.enter_field(name);
      search.descend(field, structs.counterpart(field));
    }
  };

  template <class T>
  void descend(const T& one, const T& other) {
    if constexpr (sim::NumberField<T>) {
      using Wide = std::conditional_t<std::is_unsigned_v<T>, std::uint64_t, std::int64_t>;
      end_at_numbers(static_cast<Wide>(one), static_cast<Wide>(other));
    } else if constexpr (sim::kIs<T, std::vector> || sim::ArrayField<T>) {
      descend_list(one, other);
    } else if constexpr (sim::kIs<T, std::optional>) {
      if (one && other) return descend(*one, *other);
      end_at_presence(one.has_value(), other.has_value());
    } else if constexpr (sim::kIs<T, std::variant>) {
      descend_choice(one, other);
    } else if constexpr (!std::is_empty_v<T>) {
      visit_fields(one, Fields{*this, {&one, &other}});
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
    std::size_t at = 0;
    while (at < one.size() && at < other.size() && one[at] == other[at]) ++at;
    enter_element(owner_of(at < one.size() ? one[at] : other[at]), at);
    if (at < one.size() && at < other.size()) return descend(one[at], other[at]);
    end_at_presence(at < one.size(), at < other.size());
  }

  template <class Variant>
  void descend_choice(const Variant& one, const Variant& other) {
    if (one.index() != other.index()) return end(name_of_choice(one), name_of_choice(other));
    enter_field(name_of_choice(one));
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
