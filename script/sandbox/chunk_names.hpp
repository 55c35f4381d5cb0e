#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sidestep::script::lua {

/// Lua cuts the name of a chunk short in all that it says. So each file is given a name that fits
/// and that no other has, and this leads back from it to the file.
class ChunkNames {
 public:
  /// The chunk's name: the file's own, unless that is too long. The first file is the script.
  std::string add(std::string_view file);

  /// A name that is no file's stays as it is.
  [[nodiscard]] std::string_view file_of(std::string_view name) const;
  /// As `Failure::module`.
  [[nodiscard]] std::string module_of(std::string_view name) const;
  /// The name, if the message starts with one and a colon; or else nothing.
  [[nodiscard]] std::string_view name_before(std::string_view message) const;

 private:
  struct Chunk {
    std::string name;
    std::string file;
  };

  std::vector<Chunk> chunks_;
};

}  // namespace sidestep::script::lua
