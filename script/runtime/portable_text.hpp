#pragma once

#include <cstddef>
#include <cstdio>

// What Lua uses to make text, with the same results under every C library.
namespace sidestep::script::portable {

constexpr int upper(int byte) { return byte >= 'a' && byte <= 'z' ? byte - 'a' + 'A' : byte; }
constexpr int lower(int byte) { return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte; }
constexpr bool is_control(int byte) { return byte < ' ' || byte == 127; }

/// As `snprintf`, with one conversion.
int format(char* out, std::size_t size, const char* form, double number);
int format(char* out, std::size_t size, const char* form, auto value) {
  return std::snprintf(out, size, form, value);
}

}  // namespace sidestep::script::portable
