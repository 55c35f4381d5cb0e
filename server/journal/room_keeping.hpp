#pragma once

namespace sidestep::server {

struct JournalQueue;
struct StoreQueue;

/// Where rooms are kept. Both must outlive the workers.
struct RoomKeeping {
  StoreQueue* store = nullptr;      ///< Null if they are not kept at all.
  JournalQueue* journal = nullptr;  ///< Null without a data folder.
};

}  // namespace sidestep::server
