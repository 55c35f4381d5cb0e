#include "server/store/events.hpp"

namespace sidestep::server {

void add_event(Database& database, const Event& event) {
  database.run("INSERT INTO sidestep_events (id, body, emitted_ms, due_ms) VALUES ($1, $2, $3, $3)",
               {id_of(event), body_of(event), event.emitted_ms});
}

}  // namespace sidestep::server
