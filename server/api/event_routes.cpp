#include "server/api/event_routes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "server/api/store_call.hpp"
#include "server/store/events.hpp"
#include "sim/core/utf8.hpp"

namespace sidestep::server {
namespace {

constexpr std::int64_t kMostEventsInPage = 1000;
// Rooms' commits wait while a page is made.
constexpr std::int64_t kMostPageBytes = 8 << 20;

using EventsChange = std::int64_t (*)(Database&, const std::optional<std::string>& id);

Refusal no_such_event() {
  return {Cause::kNotFound, "no failed event has that id; /v1/admin/failed-events lists them"};
}

nlohmann::json describe_failed(const Delivery& event) {
  nlohmann::json body = nlohmann::json::parse(event.body, nullptr, false);
  if (body.is_discarded()) body = event.body;
  return {{"id", event.id},
          {"attempts", event.attempts},
          {"last_error", event.last_error},
          {"body", std::move(body)}};
}

HttpResponse page_of_failed(Database& database, const std::string& after, std::int64_t most) {
  std::vector<Delivery> events = failed_events(database, after, most + 1);
  nlohmann::json page = {{"events", nlohmann::json::array()}, {"next", nullptr}};
  if (std::ssize(events) > most) {
    events.pop_back();
    page["next"] = events.back().id;
  }
  for (const Delivery& event : events) page["events"].push_back(describe_failed(event));
  return json_response(page);
}

RouteAnswer change_failed(const ApiContext& server, EventsChange change,
                          std::optional<std::string> id) {
  if (id && !sim::is_utf8(*id)) return no_such_event();
  return call_store(server, [store = server.store, change, id = std::move(id)](Database& database) {
    const std::int64_t count = change(database, id);
    if (id && count == 0) return StoreOutcome<HttpResponse>{no_such_event()};
    store->on_events();  // The webhook looks in a job of its own, which comes after this one.
    return StoreOutcome<HttpResponse>{json_response({{"status", "ok"}, {"count", count}})};
  });
}

}  // namespace

RouteAnswer show_failed_events(const ApiContext& server, const Call& call) {
  const std::string_view text = call.request.parameter("limit").value_or("100");
  std::int64_t limit = 0;
  if (std::from_chars(text.begin(), text.end(), limit).ptr != text.end() || limit < 1 ||
      limit > kMostEventsInPage) {
    return Refusal{Cause::kBadRequest,
                   fmt::format(R"("limit" must be a number from 1 to {})", kMostEventsInPage)};
  }
  std::string after{call.request.parameter("after").value_or("")};
  if (!sim::is_utf8(after)) {
    return Refusal{Cause::kBadRequest, R"("after" must be the "next" of an earlier page)"};
  }
  const std::int64_t most =
      std::clamp<std::int64_t>(kMostPageBytes / server.settings.limits.message_bytes, 1, limit);
  return call_store(server, [after = std::move(after), most](Database& database) {
    return page_of_failed(database, after, most);
  });
}

RouteAnswer resend_event(const ApiContext& server, const Call& call) {
  return change_failed(server, resend_failed_events, std::string{call.argument});
}

RouteAnswer resend_all_events(const ApiContext& server, const Call& /*call*/) {
  return change_failed(server, resend_failed_events, std::nullopt);
}

RouteAnswer delete_event(const ApiContext& server, const Call& call) {
  return change_failed(server, delete_failed_events, std::string{call.argument});
}

RouteAnswer delete_all_events(const ApiContext& server, const Call& /*call*/) {
  return change_failed(server, delete_failed_events, std::nullopt);
}

}  // namespace sidestep::server
