#include "script/sandbox/chunk_names.hpp"

#include <algorithm>

#include "script/sandbox/errors.hpp"

namespace sidestep::script::lua {

std::string ChunkNames::add(std::string_view file) {
  constexpr std::size_t kLongest = LUA_IDSIZE - 1;
  const auto known = std::ranges::find(chunks_, file, &Chunk::file);
  if (known != chunks_.end()) return known->name;
  std::string name{file};
  if (file.size() > kLongest) {
    name = concat({"[", chunks_.size() + 1, "]..."});
    std::string_view tail = file.substr(file.size() - (kLongest - name.size()));
    // Not in the middle of a character, since a script may send on what `pcall` caught.
    while (!tail.empty() && (tail.front() & 0xC0) == 0x80) tail.remove_prefix(1);
    name += tail;
  }
  chunks_.push_back({name, std::string{file}});
  return name;
}

std::string_view ChunkNames::file_of(std::string_view name) const {
  const auto found = std::ranges::find(chunks_, name, &Chunk::name);
  return found != chunks_.end() ? std::string_view{found->file} : name;
}

std::string ChunkNames::module_of(std::string_view name) const {
  const auto found = std::ranges::find(chunks_, name, &Chunk::name);
  return found == chunks_.end() || found == chunks_.begin() ? "" : found->file;
}

std::string_view ChunkNames::name_before(std::string_view message) const {
  for (const auto& [name, file] : chunks_) {
    if (message.starts_with(name) && message.substr(name.size()).starts_with(':')) return name;
  }
  return {};
}

}  // namespace sidestep::script::lua
