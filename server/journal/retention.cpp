#include "server/journal/retention.hpp"

#include <algorithm>
#include <cerrno>

#include "protocol/journal/records.hpp"
#include "server/core/log.hpp"
#include "server/core/time.hpp"
#include "server/journal/file_names.hpp"

namespace sidestep::server {

void JournalRetention::put(const std::string& name, std::uint64_t bytes) {
  total_bytes_ += bytes - std::exchange(sizes_[name], bytes);
}

void JournalRetention::put_finished(const Disk::File& file) {
  put(file.name, file.bytes);
  if (held_.contains(file.name)) {
    held_[file.name] = file.changed;
  } else {
    finished_.emplace(file.changed, file.name);
  }
}

void JournalRetention::forget(const std::string& name) {
  put(name, 0);
  sizes_.erase(name);
}

void JournalRetention::close(Ending last) {
  try {
    with_space([&] { disk_->write(last.name + kClosedSuffix, ""); });
  } catch (const std::system_error& error) {
    log_error("a journal cannot be marked as closed: {}", error.what());
  }
  // Were this file deleted while an earlier one was unfinished, the room would come back from that.
  for (Ending& ending : std::exchange(endings_, {})) {
    if (ending.successor == last.name) {
      ending.successor.clear();
      finish(std::move(ending));
    } else {
      endings_.push_back(std::move(ending));
    }
  }
  finish(std::move(last));
}

void JournalRetention::finish(Ending ending) {
  const std::string mark = journal::file_end();
  try {
    if (!ending.successor.empty()) disk_->sync(ending.successor);
    ending.successor.clear();
    const RecoveryFiles recovery_files = std::exchange(ending.recovery_files, {});
    dispose_of(recovery_files);
    if (recovery_files.damaged.contains(ending.name)) return;
    with_space([&] {
      disk_->truncate(ending.name, ending.sound_bytes);
      disk_->append(ending.name, mark);
    });
    put_finished({ending.name, ending.sound_bytes + mark.size(), disk_->now()});
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::no_such_file_or_directory) return forget(ending.name);
    if (!std::exchange(ending.has_failed, true)) {
      log_error("a journal cannot be finished yet: {}", error.what());
    }
    endings_.push_back(std::move(ending));
  }
}

void JournalRetention::dispose_of(const RecoveryFiles& recovery_files) {
  for (const auto& [name, why] : recovery_files.damaged) set_aside(name, why);
  for (const std::string& name : recovery_files.held) {
    if (const auto finished = held_.extract(name).mapped()) finished_.emplace(*finished, name);
  }
}

void JournalRetention::set_aside(const std::string& name, std::string_view why) {
  metrics_->journals_set_aside.add();
  std::string aside = name + ".set-aside";
  for (int count = 2;; ++count) {
    try {
      disk_->rename(name, aside);
      log_error("{} is set aside as {}, unchanged: {}", name, aside, why);
      return forget(name);
    } catch (const std::system_error& error) {
      if (error.code() == std::errc::file_exists) {
        aside = fmt::format("{}.set-aside-{}", name, count);
        continue;
      }
      log_error("{} is left as it is: {}; and it cannot be set aside: {}", name, why, error.what());
      return put(name, 0);
    }
  }
}

void JournalRetention::tidy(std::size_t most_finishes) {
  for (std::size_t left = std::min(most_finishes, endings_.size()); left > 0 && !endings_.empty();
       --left) {
    Ending next = std::move(endings_.front());
    endings_.pop_front();
    finish(std::move(next));
  }
  const WallTime too_old = disk_->now() - from_seconds(settings_.keep_seconds);
  while (!finished_.empty() && (is_too_full() || finished_.begin()->first < too_old)) {
    remove(finished_.extract(finished_.begin()).value().second);
  }
}

void JournalRetention::with_space(const std::function<void()>& write) {
  for (;;) {
    try {
      return write();
    } catch (const std::system_error& error) {
      const bool is_full = error.code().value() == ENOSPC || error.code().value() == EDQUOT;
      if (!is_full || !make_way()) throw;
    }
  }
}

bool JournalRetention::make_way() {
  std::string name;
  if (!finished_.empty()) {
    name = finished_.extract(finished_.begin()).value().second;
  } else {
    // These are done with, and lack only the space for their end marks.
    const auto ended = std::ranges::find_if(endings_, [this](const Ending& ending) {
      return ending.successor.empty() && !held_.contains(ending.name);
    });
    if (ended == endings_.end()) return false;
    name = ended->name;
    endings_.erase(ended);
  }
  log_warning("the disk is full, so the finished journal {} is deleted", name);
  remove(name);
  return true;
}

void JournalRetention::remove(const std::string& name) {
  forget(name);
  try {
    disk_->remove(name);
    disk_->remove(name + kClosedSuffix);
  } catch (const std::system_error& error) {
    log_error("an old journal cannot be deleted: {}", error.what());
  }
}

bool JournalRetention::is_too_full() const {
  return total_bytes_ > static_cast<std::uint64_t>(settings_.keep_bytes);
}

bool JournalRetention::is_short_of_space() const {
  return !has_reserve_ || (is_too_full() && finished_.empty() && endings_.empty());
}

bool JournalRetention::reserve(std::uint64_t bytes) {
  std::uint64_t free = std::min(disk_->space_left(), bytes);
  for (const Ending& ending : endings_) free += ending.sound_bytes;
  for (auto file = finished_.begin(); free < bytes && file != finished_.end(); ++file) {
    free += sizes_.at(file->second);
  }
  has_reserve_ = free >= bytes;
  return has_reserve_;
}

}  // namespace sidestep::server
