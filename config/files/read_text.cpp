#include "config/files/read_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <utility>
#include <vector>

#include "config/error.hpp"
#include "config/files/embedded_file.hpp"
#include "config/files/unicode.hpp"

namespace sidestep::config {
namespace {

constexpr std::string_view kBuiltinPrefix = "builtin:";

std::string read_builtin(const std::string& path) {
  std::string names;
  for (const EmbeddedFile& file : builtin_files()) {
    if (fold(file.name) == fold(path.substr(kBuiltinPrefix.size()))) return std::string{file.bytes};
    names += fmt::format("{}{}", names.empty() ? "" : ", ", file.name);
  }
  throw Error{{path}, "there is no such built-in file; there are " + names};
}

std::string read_regular_file(const std::filesystem::path& file, std::size_t max_bytes) {
  const SourcePosition where{file.string()};
  std::error_code failure;
  const auto status = std::filesystem::status(file, failure);
  if (failure) throw Error{where, "cannot read it: " + failure.message()};
  if (is_directory(status)) throw Error{where, "it is a folder, not a file"};
  // Opening a pipe waits for a writer, and a device may never end.
  if (!is_regular_file(status)) throw Error{where, "it is a device, pipe or socket, not a file"};
  const std::uintmax_t size = std::filesystem::file_size(file, failure);
  if (failure) throw Error{where, "cannot read it: " + failure.message()};
  if (size > max_bytes) {
    throw Error{where, fmt::format("it is larger than the limit of {} bytes", max_bytes)};
  }
  std::ifstream stream{file, std::ios::binary};
  if (!stream) throw Error{where, "cannot read it: " + std::generic_category().message(errno)};
  std::string bytes(size, '\0');
  if (!stream.read(bytes.data(), std::ssize(bytes))) throw Error{where, "cannot read all of it"};
  return bytes;
}

bool is_there(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

/// The entry of `folder` that Windows or macOS would open for `name`.
std::filesystem::path find_entry(const std::filesystem::path& folder,
                                 const std::filesystem::path& name) {
  if (is_there(folder / name)) return folder / name;
  const std::string wanted = fold(name.native());
  std::vector<std::string> alike;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry{folder.empty() ? "." : folder, failure}, end;
       !failure && entry != end; entry.increment(failure)) {
    const std::string found = entry->path().filename();
    if (fold(found) == wanted) alike.push_back(found);
  }
  std::ranges::sort(alike);
  if (alike.size() > 1) {
    throw Error{{(folder / name).string()},
                fmt::format("no file has exactly that name, and it could mean '{}' or '{}'",
                            alike[0], alike[1])};
  }
  return alike.empty() ? folder / name : folder / alike[0];
}

}  // namespace

bool is_builtin(const std::filesystem::path& file) {
  return file.native().starts_with(kBuiltinPrefix);
}

bool is_url(std::string_view reference) {
  const std::size_t scheme = reference.find("://");
  // A scheme of one letter is a Windows drive.
  return scheme != std::string_view::npos && scheme > 1 && reference.find('/') > scheme;
}

std::string read_text(const std::filesystem::path& file, std::size_t max_bytes) {
  return text_of(read_bytes(file, max_bytes), file, max_bytes);
}

std::string read_bytes(const std::filesystem::path& file, std::size_t max_bytes) {
  return is_builtin(file) ? read_builtin(file) : read_regular_file(file, max_bytes);
}

std::string text_of(std::string bytes, const std::filesystem::path& file, std::size_t max_bytes) {
  if (decode_text(bytes.substr(0, 4096)).find('\0') != std::string::npos) {
    throw Error{{file.string()}, "it is not a text file; is it an image, an archive or a program?"};
  }
  // A byte of another encoding can become three.
  if (bytes.size() > max_bytes / 3 && !is_utf8(bytes)) {
    throw Error{
        {file.string()},
        fmt::format("save it as UTF-8; in another encoding its limit is {} bytes", max_bytes / 3)};
  }
  return decode_text(std::move(bytes));
}

std::filesystem::path resolve(const std::filesystem::path& holder, const std::string& reference) {
  constexpr std::size_t kLongestPath = 4096;
  if (is_builtin(reference)) return reference;
  if (is_builtin(holder)) return std::string{kBuiltinPrefix} + reference;
  if (is_url(reference)) {
    throw Error{{holder.empty() ? reference : holder.string()},
                fmt::format("'{}' is a URL, and only local files are read", reference)};
  }
  std::filesystem::path found = holder.parent_path();
  if (reference.size() > kLongestPath || is_there(found / reference)) return found / reference;
  std::string slashed = reference;
  std::ranges::replace(slashed, '\\', '/');
  for (const auto& part : std::filesystem::path{slashed}) found = find_entry(found, part);
  return found;
}

}  // namespace sidestep::config
