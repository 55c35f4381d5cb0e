#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <system_error>

#include "config/error.hpp"
#include "server/journal/disk.hpp"

namespace sidestep::server {
namespace {

// Journals hold players' names and chat.
constexpr mode_t kPrivateFile = 0600;

template <class Result>
Result or_throw(Result result, const std::filesystem::path& file) {
  if (result < 0) throw std::system_error{errno, std::generic_category(), file.string()};
  return result;
}

/// No journal stays open, so a thousand rooms take no descriptors from their players.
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

  void lock() const { or_throw(::flock(descriptor_, LOCK_EX | LOCK_NB), file_); }
  void sync() const { or_throw(::fsync(descriptor_), file_); }

 private:
  std::filesystem::path file_;
  int descriptor_;
};

class DataFolder final : public Disk {
 public:
  explicit DataFolder(std::filesystem::path path) : path_{std::move(path)} { lock_.lock(); }

  [[nodiscard]] std::vector<File> list() const override {
    std::vector<File> files;
    for (const std::filesystem::directory_entry& entry :
         std::filesystem::directory_iterator{path_}) {
      struct stat status{};
      if (::stat(entry.path().c_str(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
      files.push_back({entry.path().filename().string(), static_cast<std::uint64_t>(status.st_size),
                       std::chrono::system_clock::from_time_t(status.st_mtime)});
    }
    return files;
  }

  [[nodiscard]] std::string read(const std::string& name, std::uint64_t offset,
                                 std::size_t bytes) const override {
    return OpenFile{path_ / name, O_RDONLY}.read(offset, bytes);
  }

  void write(const std::string& name, std::string_view bytes) override {
    OpenFile{path_ / name, O_WRONLY | O_CREAT | O_TRUNC}.write(bytes);
  }

  void append(const std::string& name, std::string_view bytes) override {
    OpenFile{path_ / name, O_WRONLY | O_APPEND}.write(bytes);
  }

  void truncate(const std::string& name, std::uint64_t bytes) override {
    or_throw(::truncate((path_ / name).c_str(), static_cast<off_t>(bytes)), path_ / name);
  }

  // Not every file system can refuse for us, and the lock keeps other servers from racing this one.
  void rename(const std::string& from, const std::string& to) override {
    if (std::filesystem::exists(path_ / to)) {
      throw std::system_error{std::make_error_code(std::errc::file_exists), (path_ / to).string()};
    }
    or_throw(::rename((path_ / from).c_str(), (path_ / to).c_str()), path_ / from);
  }

  void sync(const std::string& name) override {
    if (!std::filesystem::exists(path_ / name)) return;
    OpenFile{path_ / name, O_RDONLY}.sync();
    OpenFile{path_, O_RDONLY | O_DIRECTORY}.sync();
  }

  void remove(const std::string& name) override { std::filesystem::remove(path_ / name); }

  [[nodiscard]] std::uint64_t space_left() const override {
    std::error_code ignored;
    return std::filesystem::space(path_, ignored).available;
  }

  [[nodiscard]] WallTime now() const override { return std::chrono::system_clock::now(); }

 private:
  std::filesystem::path path_;
  OpenFile lock_{path_ / "lock", O_RDWR | O_CREAT};
};

}  // namespace

std::unique_ptr<Disk> open_data_folder(const std::string& path) {
  try {
    std::filesystem::create_directories(path);
    return std::make_unique<DataFolder>(path);
  } catch (const std::system_error& error) {
    const std::string why =
        error.code() == std::errc::operation_would_block
            ? "it is in use by another server, which holds its lock; give each its own"
            : error.code().message();
    throw config::Error{{path}, "it cannot be the data folder: " + why};
  }
}

}  // namespace sidestep::server
