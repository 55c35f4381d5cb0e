#include "config/files/read_text.hpp"

#include <fstream>

#include "config/error.hpp"

namespace sidestep::config {

std::string read_text(const std::filesystem::path& file, std::size_t max_bytes) {
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(file, failure);
  if (failure) throw Error{{file.string()}, "cannot read it: " + failure.message()};
  if (size > max_bytes) {
    throw Error{{file.string()}, "it is larger than " + std::to_string(max_bytes) + " bytes"};
  }
  std::string text(size, '\0');
  std::ifstream stream{file, std::ios::binary};
  if (!stream.read(text.data(), static_cast<std::streamsize>(size))) {
    throw Error{{file.string()}, "cannot read it"};
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

std::filesystem::path resolve(const std::filesystem::path& holder, const std::string& reference) {
  return holder.parent_path() / reference;
}

}  // namespace sidestep::config
