#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/core/geometry.hpp"

namespace sidestep::sim {

/// The solid pixels of a tile that is solid only in part. Pixels count from the tile's top-left.
class Shape {
 public:
  /// Starts with nothing solid.
  explicit Shape(Size size);

  /// Takes what `words` gives. Nothing if they are not those of a shape of this size.
  static std::optional<Shape> of_words(Size size, std::vector<std::uint64_t> words);

  /// Makes the pixels of `box` solid. Whatever lies outside the tile is ignored.
  void fill(const Box& box);

  /// Makes the solid pixels of `other` solid here too. It must be of the same size.
  void add(const Shape& other);

  /// How many solid pixels `box` covers.
  [[nodiscard]] int count(const Box& box) const;

  [[nodiscard]] Size size() const { return size_; }

  /// Row after row, each padded to whole words; bit 0 of a word is its westmost pixel.
  [[nodiscard]] const std::vector<std::uint64_t>& words() const { return words_; }

  friend bool operator==(const Shape&, const Shape&) = default;

 private:
  Size size_;
  std::vector<std::uint64_t> words_;
};

}  // namespace sidestep::sim
