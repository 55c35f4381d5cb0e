#include "sim/predict/flat_codec.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/fields.hpp"
#include "sim/core/random.hpp"
#include "sim/core/zigzag.hpp"

namespace sidestep::sim::flat {
namespace {

std::ptrdiff_t offset_in(const Type& whole, const Type& field) {
  return static_cast<const char*>(field.usual) - static_cast<const char*>(whole.usual);
}

void write_varint(std::uint64_t value, std::string& out) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<char>(value | 0x80));
  out.push_back(static_cast<char>(value));
}

/// The size, and then the elements. Numbers go in runs, each a length and a number. Nothing else
/// does, so that a few bytes cannot ask for many copies of something large.
void write_list(const Type& element, Contents list, std::string& out) {
  write_varint(list.number, out);
  const auto* next = static_cast<const char*>(list.held);
  const char* end = next + list.number * element.size;
  while (next < end) {
    std::size_t run = 1;
    if (element.form == Form::kNumber) {
      run = (std::mismatch(next + element.size, end, next).first - next) / element.size;
      write_varint(run, out);
    }
    write(element, next, element.usual, out);
    next += run * element.size;
  }
}

struct Reader {
  std::string_view& bytes;
  std::size_t memory_left = 0;
  bool ok = true;

  /// 0 once anything has gone wrong, which ends every loop.
  std::uint64_t varint() {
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

  std::size_t count_up_to(std::size_t most) {
    const std::uint64_t count = varint();
    ok = ok && count <= most;
    return ok ? static_cast<std::size_t>(count) : 0;
  }

  /// The size of a list, which is charged to `memory_left`.
  std::size_t list_size(std::size_t element_bytes, bool has_runs) {
    const std::size_t most = memory_left / element_bytes;
    const std::size_t size = count_up_to(has_runs ? most : std::min(most, bytes.size()));
    memory_left -= size * element_bytes;
    return size;
  }

  void read(const Type& type, void* value) {
    if (type.form == Form::kStruct) {
      std::size_t last = 0;
      while (const std::size_t field = count_up_to(type.parts.size())) {
        ok = std::exchange(last, field) < field;
        const Type& part = type.parts[field - 1];
        read(part, static_cast<char*>(value) + offset_in(type, part));
      }
    } else if (type.form == Form::kNumber) {
      const std::uint64_t bits = varint();
      const std::uint64_t number =
          type.is_signed ? static_cast<std::uint64_t>(unzigzag(bits)) : bits;
      type.make(value, number);
      ok = ok && type.look(value).number == number;
    } else if (type.form == Form::kChoice) {
      const std::size_t chosen = count_up_to(type.parts.size() - 1);
      read(type.parts[chosen], type.make(value, chosen));
    } else if (type.form == Form::kText) {
      std::string& text = *static_cast<std::string*>(value);
      text.resize(count_up_to(bytes.size()));
      for (char& byte : text) byte = static_cast<char>(count_up_to(UINT8_MAX));
    } else if (type.form == Form::kList) {
      read_list(type, value);
    } else if (type.form == Form::kShapes) {
      read_shapes(*static_cast<std::vector<Shape>*>(value));
    }
  }

  void read_list(const Type& type, void* list) {
    const Type& element = type.parts[0];
    const bool has_runs = element.form == Form::kNumber;
    std::size_t left = list_size(element.size, has_runs);
    auto* next = static_cast<char*>(type.make(list, left));
    while (ok && left > 0) {
      const std::size_t run = has_runs ? count_up_to(left) : 1;
      ok = ok && run > 0;
      read(element, next);
      const std::size_t run_bytes = run * element.size;
      for (std::size_t done = element.size; done < run_bytes; done *= 2) {
        std::copy_n(next, std::min(done, run_bytes - done), next + done);
      }
      next += run_bytes;
      left -= run;
    }
  }

  void read_shapes(std::vector<Shape>& shapes) {
    shapes.clear();
    for (std::size_t left = list_size(sizeof(Shape), false); ok && left > 0; --left) {
      Size size{};
      std::vector<std::uint64_t> words;
      read(type_of<Size>(), &size);
      read(type_of<decltype(words)>(), &words);
      std::optional<Shape> shape = Shape::of_words(size, std::move(words));
      ok = ok && shape;
      if (ok) shapes.push_back(std::move(*shape));
    }
  }
};

}  // namespace

[[gnu::noinline]] Type& Type::add_part(const char* part_name, const void* part_usual,
                                       std::size_t part_size, Form how) {
  return parts.emplace_back(Type{part_name, part_usual, part_size, how});
}

const void* field_in(const Type& whole, const Type& field, const void* value) {
  return static_cast<const char*>(value) + offset_in(whole, field);
}

std::uint64_t layout_of(const Type& type, std::uint64_t hash) {
  const auto mix = [&](std::uint64_t value) { hash = Random{hash ^ value}.next(); };
  for (const char letter : std::string_view{type.name}) mix(static_cast<std::uint8_t>(letter));
  if (type.form == Form::kNumber) {
    // The usual value is part of the encoding, since a field that has it is left out.
    mix(type.size);
    mix(type.look(type.usual).number);
  }
  for (const Type& part : type.parts) hash = layout_of(part, hash);
  return hash;
}

void write(const Type& type, const void* value, const void* base, std::string& out) {
  if (type.form == Form::kStruct) {
    std::uint64_t number = 0;
    for (const Type& part : type.parts) {
      ++number;
      const void* field = field_in(type, part, value);
      const void* usual = field_in(type, part, base);
      if (!part.equal || part.equal(field, usual)) continue;
      write_varint(number, out);
      write(part, field, usual, out);
    }
    write_varint(0, out);
  } else if (type.form == Form::kNumber) {
    const std::uint64_t number = type.look(value).number;
    write_varint(type.is_signed ? zigzag(static_cast<std::int64_t>(number)) : number, out);
  } else if (type.form == Form::kChoice) {
    const auto [chosen, held] = type.look(value);
    const Type& part = type.parts[static_cast<std::size_t>(chosen)];
    write_varint(chosen, out);
    write(part, held, part.usual, out);
  } else if (type.form == Form::kText) {
    const auto& text = *static_cast<const std::string*>(value);
    write_varint(text.size(), out);
    for (const char byte : text) write_varint(static_cast<std::uint8_t>(byte), out);
  } else if (type.form == Form::kList) {
    write_list(type.parts[0], type.look(value), out);
  } else if (type.form == Form::kShapes) {
    const auto& shapes = *static_cast<const std::vector<Shape>*>(value);
    write_varint(shapes.size(), out);
    for (const Shape& shape : shapes) {
      write(shape.size(), {}, out);
      write(shape.words(), {}, out);
    }
  }
}

bool read(const Type& type, std::string_view& bytes, std::size_t max_bytes, void* value) {
  Reader reader{bytes, max_bytes};
  reader.read(type, value);
  return reader.ok;
}

}  // namespace sidestep::sim::flat
