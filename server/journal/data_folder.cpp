#include "server/journal/data_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

#include "config/error.hpp"

namespace sidestep::server {
namespace {

// Journals hold players' names and chat.
constexpr mode_t kPrivateFile = 0600;

template <class Result>
Result or_throw(Result result, const std::filesystem::path& file) {
  if (result < 0) throw std::system_error{errno, std::generic_category(), file.string()};
  return result;
}

/// No file stays open, so a thousand rooms take no descriptors from their players.
class OpenFile {
 public:
  OpenFile(std::filesystem::path file, int flags)
      : file_{std::move(file)},
        descriptor_{or_throw(::open(file_.c_str(), flags | O_CLOEXEC, kPrivateFile), file_)} {}
  ~OpenFile() { ::close(descriptor_); }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  void write(std::string_view bytes) const {
    while (!bytes.empty()) {
      bytes.remove_prefix(or_throw(::write(descriptor_, bytes.data(), bytes.size()), file_));
    }
  }

  [[nodiscard]] std::string read(std::uint64_t offset, std::size_t most_bytes) const {
    std::string bytes(most_bytes, '\0');
    std::size_t filled = 0;
    for (ssize_t got = 1; got > 0 && filled < most_bytes; filled += got) {
      got = or_throw(::pread(descriptor_, bytes.data() + filled, most_bytes - filled,
                             static_cast<off_t>(offset + filled)),
                     file_);
    }
    bytes.resize(filled);
    return bytes;
  }

  void sync() const { or_throw(::fsync(descriptor_), file_); }

 private:
  std::filesystem::path file_;
  int descriptor_;
};

}  // namespace

DataFolder::DataFolder(std::filesystem::path path) : path_{std::move(path)} {
  const auto refuse = [&](const std::string& why) {
    return config::Error{{path_.string()}, "it cannot be the data folder: " + why};
  };
  std::error_code failure;
  std::filesystem::create_directories(path_, failure);
  if (failure) throw refuse(failure.message());
  lock_ = ::open((path_ / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, kPrivateFile);
  if (lock_ >= 0 && ::flock(lock_, LOCK_EX | LOCK_NB) == 0) return;
  failure = {errno, std::generic_category()};
  if (lock_ >= 0) ::close(lock_);
  throw refuse(failure == std::errc::operation_would_block
                   ? "it is in use by another server, which holds its lock; give each its own"
                   : failure.message());
}

DataFolder::~DataFolder() { ::close(lock_); }

std::vector<Disk::File> DataFolder::list() const {
  std::vector<File> files;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator{path_}) {
    struct stat status{};
    if (::stat(entry.path().c_str(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
    files.push_back({entry.path().filename().string(), static_cast<std::uint64_t>(status.st_size),
                     std::chrono::system_clock::from_time_t(status.st_mtime)});
  }
  return files;
}

std::string DataFolder::read(const std::string& name, std::uint64_t offset,
                             std::size_t bytes) const {
  return OpenFile{path_ / name, O_RDONLY}.read(offset, bytes);
}

void DataFolder::write(const std::string& name, std::string_view bytes) {
  OpenFile{path_ / name, O_WRONLY | O_CREAT | O_TRUNC}.write(bytes);
}

void DataFolder::append(const std::string& name, std::string_view bytes) {
  OpenFile{path_ / name, O_WRONLY | O_APPEND}.write(bytes);
}

void DataFolder::truncate(const std::string& name, std::uint64_t bytes) {
  or_throw(::truncate((path_ / name).c_str(), static_cast<off_t>(bytes)), path_ / name);
}

// Not every file system can refuse for us, and the lock keeps other servers from racing this one.
void DataFolder::rename(const std::string& from, const std::string& to) {
  if (std::filesystem::exists(path_ / to)) {
    throw std::system_error{std::make_error_code(std::errc::file_exists), (path_ / to).string()};
  }
  or_throw(::rename((path_ / from).c_str(), (path_ / to).c_str()), path_ / from);
}

void DataFolder::sync(const std::string& name) {
  if (!std::filesystem::exists(path_ / name)) return;
  OpenFile{path_ / name, O_RDONLY}.sync();
  OpenFile{path_, O_RDONLY | O_DIRECTORY}.sync();
}

void DataFolder::remove(const std::string& name) { std::filesystem::remove(path_ / name); }

std::uint64_t DataFolder::space_left() const {
  std::error_code ignored;
  return std::filesystem::space(path_, ignored).available;
}

}  // namespace sidestep::server
