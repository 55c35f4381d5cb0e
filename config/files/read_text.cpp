#include "config/files/read_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <set>
#include <utility>

#include "config/files/embedded_file.hpp"
#include "config/files/unicode.hpp"

namespace sidestep::config {
namespace {

std::string read_builtin(const std::string& path) {
  std::string names;
  for (const EmbeddedFile& file : builtin_files()) {
    if (fold(file.name) == fold(path.substr(kBuiltinPrefix.size()))) return std::string{file.bytes};
    names += fmt::format("{}{}", names.empty() ? "" : ", ", file.name);
  }
  SourcePosition{path}.fail("there is no such built-in file; there are {}", names);
}

std::string read_regular_file(const std::filesystem::path& file, std::size_t max_bytes) {
  const SourcePosition where{file.string()};
  std::error_code failure;
  const auto status = std::filesystem::status(file, failure);
  if (failure) where.fail("cannot read it: {}", failure.message());
  if (is_directory(status)) where.fail("it is a folder, not a file");
  // Opening a pipe waits for a writer, and a device may never end.
  if (!is_regular_file(status)) where.fail("it is a device, pipe or socket, not a file");
  const std::uintmax_t size = std::filesystem::file_size(file, failure);
  if (failure) where.fail("cannot read it: {}", failure.message());
  if (size > max_bytes) where.fail("it is larger than the limit of {} bytes", max_bytes);
  std::ifstream stream{file, std::ios::binary};
  if (!stream) where.fail("cannot read it: {}", std::generic_category().message(errno));
  std::string bytes(size, '\0');
  if (!stream.read(bytes.data(), std::ssize(bytes))) where.fail("cannot read all of it");
  return bytes;
}

/// How many of the first bytes are text. UTF-16 and most binary formats soon have a zero byte.
std::size_t text_length(std::string_view bytes) {
  return utf8_length(bytes.substr(0, bytes.substr(0, 4096).find('\0')));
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
  std::set<std::string> alike;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry{folder.empty() ? "." : folder, failure}, end;
       !failure && entry != end; entry.increment(failure)) {
    const std::string found = entry->path().filename();
    if (fold(found) == wanted) alike.insert(found);
  }
  if (alike.size() > 1) {
    SourcePosition{(folder / name).string()}.fail(
        "no file has exactly that name, and it could mean '{}' or '{}'", *alike.begin(),
        *++alike.begin());
  }
  return folder / (alike.empty() ? name.native() : *alike.begin());
}

}  // namespace

bool is_builtin(const std::filesystem::path& file) {
  return file.native().starts_with(kBuiltinPrefix);
}

std::string folder_of(const std::filesystem::path& file) {
  const std::size_t name = file.native().rfind('/') + 1;
  return file.native().substr(0, name == 0 && is_builtin(file) ? kBuiltinPrefix.size() : name);
}

bool is_url(std::string_view reference) {
  const std::size_t scheme = reference.find("://");
  // A scheme of one letter is a Windows drive.
  return scheme != std::string_view::npos && scheme > 1 && reference.find('/') > scheme;
}

std::string read_text(const std::filesystem::path& file, std::size_t max_bytes) {
  std::string bytes = read_bytes(file, max_bytes);
  check_text(bytes, file);
  return tidy_text(std::move(bytes));
}

std::string read_bytes(const std::filesystem::path& file, std::size_t max_bytes) {
  return is_builtin(file) ? read_builtin(file) : read_regular_file(file, max_bytes);
}

bool is_text(std::string_view bytes) { return text_length(bytes) == bytes.size(); }

void check_text(std::string_view bytes, const std::filesystem::path& file) {
  if (is_text(bytes)) return;
  position_after(tidy_text(std::string{bytes.substr(0, text_length(bytes))}), file)
      .fail("it is not a text file in UTF-8; save it as UTF-8");
}

std::string tidy_text(std::string text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  std::size_t kept = std::min(text.find('\r'), text.size());
  for (std::size_t at = kept; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\r' && text[at + 1] == '\n') continue;
    text[kept++] = c == '\r' ? '\n' : c;
  }
  text.resize(kept);
  return text;
}

SourcePosition position_after(std::string_view start, const std::filesystem::path& file) {
  const std::string_view line = start.substr(start.rfind('\n') + 1);
  return {file.string(), static_cast<int>(std::ranges::count(start, '\n')) + 1,
          static_cast<int>(std::ranges::count_if(line, starts_a_character)) + 1};
}

std::filesystem::path resolve(const std::filesystem::path& holder, const std::string& reference) {
  constexpr std::size_t kLongestPath = 4096;
  if (is_builtin(reference)) return reference;
  if (is_builtin(holder)) {
    const std::filesystem::path within = holder.native().substr(kBuiltinPrefix.size());
    return std::string{kBuiltinPrefix} +
           (within.parent_path() / reference).lexically_normal().native();
  }
  if (is_url(reference)) {
    SourcePosition{holder.empty() ? reference : holder.string()}.fail(
        "'{}' is a URL, and only local files are read", reference);
  }
  std::filesystem::path found = holder.parent_path();
  if (reference.size() > kLongestPath || is_there(found / reference)) return found / reference;
  std::string slashed = reference;
  std::ranges::replace(slashed, '\\', '/');
  for (const auto& part : std::filesystem::path{slashed}) found = find_entry(found, part);
  return found;
}

}  // namespace sidestep::config
