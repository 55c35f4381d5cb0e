#include "sim/predict/flat_codec.hpp"

#include "sim/core/fields.hpp"
#include "sim/core/random.hpp"

// A copy of those marked `noinline` for each field would be most of the predictor's code.
namespace sidestep::sim::flat {
namespace {

[[gnu::always_inline]] inline void append_varint(std::uint64_t value, std::string& out) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<char>(value | 0x80));
  out.push_back(static_cast<char>(value));
}

}  // namespace

[[gnu::noinline]] void Writer::varint(std::uint64_t value) { append_varint(value, out); }

[[gnu::noinline]] void Writer::number_field(std::uint64_t number, std::uint64_t bits) {
  append_varint(number, out);
  append_varint(bits, out);
}

void Writer::write_text(std::string_view text) {
  varint(text.size());
  out += text;
}

void Writer::write_list(const std::vector<Shape>& shapes) {
  varint(shapes.size());
  for (const Shape& shape : shapes) {
    write(shape.size());
    write_list(shape.words());
  }
}

std::uint64_t Reader::varint() {
  std::uint64_t value = 0;
  for (int shift = 0; ok && shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<std::uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return value;
  }
  ok = false;
  return 0;
}

std::size_t Reader::count_up_to(std::size_t most) {
  const std::uint64_t count = varint();
  ok = ok && count <= most;
  return ok ? static_cast<std::size_t>(count) : 0;
}

std::size_t Reader::list_size(std::size_t element_bytes, bool has_runs) {
  const std::size_t most = memory_left / element_bytes;
  const std::size_t size = count_up_to(has_runs ? most : std::min(most, bytes.size()));
  memory_left -= size * element_bytes;
  return size;
}

void Reader::read_text(std::string& text) {
  const std::size_t size = count_up_to(bytes.size());
  text = bytes.substr(0, size);
  ok = ok && text.size() == size;
  bytes.remove_prefix(text.size());
}

void Reader::read_list(std::vector<Shape>& shapes) {
  shapes.clear();
  for (std::size_t left = list_size(sizeof(Shape), false); ok && left > 0; --left) {
    Size size{};
    std::vector<std::uint64_t> words;
    read(size);
    read_list(words);
    std::optional<Shape> shape = Shape::of_words(size, std::move(words));
    ok = ok && shape;
    if (ok) shapes.push_back(std::move(*shape));
  }
}

[[gnu::noinline]] void Layout::mix(std::uint64_t value) { hash = Random{hash ^ value}.next(); }

[[gnu::noinline]] void Layout::mix_name(std::string_view name) {
  for (const char letter : name) mix(static_cast<std::uint8_t>(letter));
}

}  // namespace sidestep::sim::flat
