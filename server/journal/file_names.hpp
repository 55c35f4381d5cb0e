#pragma once

#include <optional>
#include <string>

#include "protocol/journal/journal.pb.h"

namespace sidestep::server {

inline constexpr std::string_view kJournalSuffix = ".journal";
/// An empty file with a journal's name and this says that its room closed there. It is outside the
/// journal so that neither damage nor a full disk can bring the room back.
inline constexpr const char* kClosedSuffix = ".closed";

/// Such as "20260131T120000Z-town-1-9c41e07a-0001.journal".
std::string file_name_of(const stored::Header& header);

/// What such a name tells of a journal whose header is lost.
struct FileNameFacts {
  std::string stem;  ///< All but the part's number, so the same for each of a room's files.
  std::string room;  ///< With '_' for all but letters, digits and '-'.
  std::uint32_t top_of_seed = 0;
  std::uint32_t part = 0;
};

/// Nothing if the file has been renamed.
std::optional<FileNameFacts> read_file_name(const std::string& name);

}  // namespace sidestep::server
