#include "server/journal/shelf.hpp"

#include "protocol/journal/records.hpp"
#include "server/core/time.hpp"
#include "server/log/log.hpp"

namespace sidestep::server {

Shelf::Shelf(Disk& disk, const config::JournalSettings& settings)
    : disk_{&disk}, settings_{settings} {}

void Shelf::put(const std::string& name, std::uint64_t bytes) {
  total_bytes_ += bytes - std::exchange(sizes_[name], bytes);
}

void Shelf::put_finished(const Disk::File& file) {
  put(file.name, file.bytes);
  finished_.emplace(file.changed, file.name);
}

void Shelf::forget(const std::string& name) {
  put(name, 0);
  sizes_.erase(name);
}

void Shelf::finish(const std::string& name, std::uint64_t sound_bytes) {
  try_to_finish({name, sound_bytes});
}

void Shelf::supersede(const std::string& name, std::uint64_t sound_bytes,
                      const std::string& successor) {
  endings_.push_back({name, sound_bytes, successor});
}

void Shelf::try_to_finish(Ending ending) {
  const std::string mark = journal::file_end();
  try {
    if (!ending.successor.empty()) disk_->sync(ending.successor);
    ending.successor.clear();
    disk_->truncate(ending.name, ending.sound_bytes);
    disk_->append(ending.name, mark);
    put_finished({ending.name, ending.sound_bytes + mark.size(), disk_->now()});
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::no_such_file_or_directory) return forget(ending.name);
    if (!std::exchange(ending.has_failed, true)) {
      log_error("a journal cannot be finished yet: {}", error.what());
    }
    endings_.push_back(std::move(ending));
  }
}

void Shelf::tidy(std::size_t most_finishes) {
  for (std::size_t left = std::min(most_finishes, endings_.size()); left > 0; --left) {
    Ending next = std::move(endings_.front());
    endings_.pop_front();
    try_to_finish(std::move(next));
  }
  const WallTime too_old = disk_->now() - from_seconds(settings_.keep_seconds);
  while (!finished_.empty() && (is_too_full() || finished_.begin()->first < too_old)) {
    const std::string name = finished_.extract(finished_.begin()).value().second;
    forget(name);
    try {
      disk_->remove(name);
    } catch (const std::system_error& error) {
      log_error("an old journal cannot be deleted: {}", error.what());
    }
  }
}

bool Shelf::is_too_full() const {
  return total_bytes_ > static_cast<std::uint64_t>(settings_.keep_bytes);
}

bool Shelf::overflows() const { return is_too_full() && finished_.empty() && endings_.empty(); }

}  // namespace sidestep::server
