#include "script/sandbox/bytecode.hpp"

#include <cstring>
#include <string>

#include "script/sandbox/sandbox.hpp"

// Lua has no hook for an assignment, and no call that shows a function's instructions, so they are
// read from what `lua_dump` writes.
static_assert(LUA_VERSION_NUM == 504, "each version of Lua has its own format for dumps");

namespace sidestep::script::lua {
namespace {

constexpr std::size_t kDumpHeaderBytes = 16 + sizeof(lua_Integer) + sizeof(lua_Number);
constexpr std::uint32_t kSetUpvalueOpcode = 10;

class DumpReader {
 public:
  explicit DumpReader(std::string_view dump) : rest_{dump.substr(kDumpHeaderBytes)} {}

  /// Adds those of the enclosing function's upvalues to which this one assigns.
  UpvalueSet read_function(UpvalueSet& enclosing) {
    skip_string();  // Its source.
    read_count();   // Its first and last lines.
    read_count();
    take(3);  // Its parameters, whether it takes more, and the size of its stack.
    UpvalueSet assigned = read_code();
    skip_constants();
    // For each upvalue: whether it is a local of the enclosing function, its index there, its kind.
    const std::string_view origins = take(3 * read_count());
    for (std::size_t inner = read_count(); inner > 0; --inner) read_function(assigned);
    take(4);  // The empty lists that stand for its debugging information.
    for (std::size_t at = 0; at < origins.size(); at += 3) {
      if (assigned[at / 3] && origins[at] == 0) {
        enclosing.set(static_cast<std::uint8_t>(origins[at + 1]));
      }
    }
    return assigned;
  }

 private:
  std::string_view take(std::size_t bytes) {
    const std::string_view taken = rest_.substr(0, bytes);
    rest_ = rest_.substr(bytes);
    return taken;
  }

  std::uint8_t read_byte() { return static_cast<std::uint8_t>(take(1)[0]); }

  std::size_t read_count() {
    std::size_t count = 0;
    for (std::uint8_t byte = 0; byte < 0x80;) {
      byte = read_byte();
      count = count << 7 | (byte & 0x7f);
    }
    return count;
  }

  void skip_string() {
    if (const std::size_t size = read_count(); size > 0) take(size - 1);
  }

  UpvalueSet read_code() {
    UpvalueSet assigned;
    for (std::size_t left = read_count(); left > 0; --left) {
      std::uint32_t instruction = 0;
      std::memcpy(&instruction, take(sizeof instruction).data(), sizeof instruction);
      if ((instruction & 0x7f) == kSetUpvalueOpcode) assigned.set(instruction >> 16 & 0xff);
    }
    return assigned;
  }

  void skip_constants() {
    for (std::size_t left = read_count(); left > 0; --left) {
      const std::uint8_t tag = read_byte();
      if ((tag & 0xf) == LUA_TSTRING) skip_string();
      if ((tag & 0xf) == LUA_TNUMBER)
        take(tag == LUA_TNUMBER ? sizeof(lua_Integer) : sizeof(lua_Number));
    }
  }

  std::string_view rest_;
};

}  // namespace

UpvalueSet assigned_upvalues(lua_State* lua) {
  std::string dump;
  const auto append = [](lua_State*, const void* bytes, std::size_t size, void* out) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(bytes), size);
    return 0;
  };
  lua_dump(lua, append, &dump, /*strip=*/1);
  charge(lua, cost_of_bytes(dump.size() / 4));
  UpvalueSet outside;
  return DumpReader{dump}.read_function(outside);
}

}  // namespace sidestep::script::lua
