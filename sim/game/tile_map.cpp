#include "sim/game/tile_map.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace sidestep::sim {
namespace {

constexpr int kWordBits = 64;

constexpr int words_per_row(Size size) { return (size.width + kWordBits - 1) / kWordBits; }

/// Calls `visit(word index, bits of that word)` for the part of `box` inside the tile.
template <class Visit>
void for_each_word(Size size, const Box& box, Visit visit) {
  const int left = std::max(box.left, 0);
  const int right = std::min(box.right, size.width);
  if (left >= right) return;
  for (int word = left / kWordBits; word * kWordBits < right; ++word) {
    const int first = std::max(left - word * kWordBits, 0);
    const int end = std::min(right - word * kWordBits, kWordBits);
    const std::uint64_t bits = (~std::uint64_t{0} >> (kWordBits - (end - first))) << first;
    for (int y = std::max(box.top, 0); y < std::min(box.bottom, size.height); ++y) {
      visit(y * words_per_row(size) + word, bits);
    }
  }
}

}  // namespace

Shape::Shape(Size size)
    : size_{size}, words_(static_cast<std::size_t>(words_per_row(size)) * size.height) {}

std::optional<Shape> Shape::of_words(Size size, std::vector<std::uint64_t> words) {
  if (size.width <= 0 || size.width > kMaxPixel || size.height <= 0 ||
      words.size() != static_cast<std::uint64_t>(words_per_row(size)) * size.height) {
    return std::nullopt;
  }
  Shape shape{Size{}};
  shape.size_ = size;
  shape.words_ = std::move(words);
  return shape;
}

void Shape::fill(const Box& box) {
  for_each_word(size_, box, [&](int word, std::uint64_t bits) { words_[word] |= bits; });
}

void Shape::add(const Shape& other) {
  for (std::size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
}

int Shape::count(const Box& box) const {
  int total = 0;
  for_each_word(size_, box,
                [&](int word, std::uint64_t bits) { total += std::popcount(words_[word] & bits); });
  return total;
}

std::optional<TileKindId> TileMap::find_kind(std::string_view name) const {
  for (TileKindId id = 0; id < kinds.size(); ++id) {
    if (kinds[id].name == name) return id;
  }
  return std::nullopt;
}

Box TileMap::bounds() const {
  return box_at({first.column * tile.width, first.row * tile.height},
                {columns * tile.width, rows * tile.height});
}

bool TileMap::hits_wall(const Box& box) const {
  const Cell from = cell_of({box.left, box.top}, tile);
  const Cell to = cell_of({box.right - 1, box.bottom - 1}, tile);
  if (!contains(from) || !contains(to)) return true;
  for (int row = from.row; row <= to.row; ++row) {
    for (int column = from.column; column <= to.column; ++column) {
      const TileKind& kind = kind_at({column, row});
      if (!kind.solid) continue;
      if (!kind.shape) return true;
      const int x = column * tile.width;
      const int y = row * tile.height;
      const Box local{box.left - x, box.top - y, box.right - x, box.bottom - y};
      if (shapes[*kind.shape].count(local) > 0) return true;
    }
  }
  return false;
}

}  // namespace sidestep::sim
