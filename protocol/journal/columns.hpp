#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "protocol/journal/journal.pb.h"
#include "sim/core/fields.hpp"
#include "sim/game/tile_map.hpp"

// The Column of journal.proto, which holds what `sim::visit_fields` describes. Fields go by name,
// so a later release may add to them or reorder them: one that a file lacks keeps its default.
namespace sidestep::journal {

/// What a journal calls an alternative of a variant, so that their order is free to change.
template <class Choice>
inline constexpr std::string_view kChoiceName = Choice::kName;

template <>
inline constexpr std::string_view kChoiceName<std::monostate> = "none";
template <>
inline constexpr std::string_view kChoiceName<sim::Redirect> = "redirect";
template <>
inline constexpr std::string_view kChoiceName<sim::Teleport> = "teleport";
template <>
inline constexpr std::string_view kChoiceName<sim::Conveyor> = "conveyor";
template <>
inline constexpr std::string_view kChoiceName<sim::EntityId> = "entity";
template <>
inline constexpr std::string_view kChoiceName<sim::Position> = "position";

/// A `sim::Shape` keeps its fields to itself.
struct ShapeFields {
  sim::Size size;
  std::vector<std::uint64_t> words;
};

void visit_fields(sim::MaybeConst<ShapeFields> auto& shape, auto&& visit) {
  visit("size", shape.size);
  visit("words", shape.words);
}

void add_number(std::int64_t number, stored::Column& column);
/// Makes the field if it is new. It is looked for first at `likely`.
stored::Column& field_of(stored::Column& column, std::string_view name, int likely = 0);

/// How far a column and its fields have been read. Every member may throw Unreadable.
class Cursor {
 public:
  /// What is read may take `bytes_left` of memory in all. Both must outlive it.
  Cursor(const stored::Column& column, std::size_t& bytes_left, const std::string& above = "");

  [[nodiscard]] const stored::Column& column() const { return *column_; }
  /// The next number, which stays the next.
  [[nodiscard]] std::int64_t peek() const;
  std::int64_t number();
  const std::string& text();
  const std::string& table();
  /// The next number, as the length of a list whose elements are each of this size.
  std::size_t length(std::size_t element_bytes);
  /// Null if the file has no such field. It is looked for first at `likely`.
  Cursor* field(std::string_view name, std::size_t likely = 0);

  /// Nothing may be left, or the file would not have been read whole.
  void finish() const;
  [[noreturn]] void refuse(const char* problem) const;

 private:
  const stored::Column* column_;
  std::size_t* bytes_left_;
  std::string path_;
  int number_ = 0;
  std::uint32_t repeats_ = 0;  ///< How often `number_` has been given.
  int text_ = 0;
  int table_ = 0;
  std::vector<Cursor> fields_;
};

}  // namespace sidestep::journal
