#include "server/api/save_routes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "server/api/store_call.hpp"
#include "server/core/log.hpp"
#include "server/identity/user_id.hpp"
#include "server/store/saves.hpp"

namespace sidestep::server {
namespace {

/// A claim outlasts its seat until the room's next commit.
constexpr std::chrono::seconds kLongestWaitForRelease{5};
constexpr std::chrono::milliseconds kReleasePollInterval{100};

/// What a PUT or a DELETE asks for.
struct SaveEdit {
  std::string user_id;
  NamedValues headers;
  std::optional<std::string> json;  ///< Nothing, to erase the save.
  std::int64_t most_bytes = 0;
  Time stops_waiting;
};

Refusal no_such_save() { return {Cause::kNotFound, "that user has no save"}; }

std::optional<Refusal> check_save_call(const ApiContext& server, const Call& call) {
  if (server.store == nullptr) return no_store();
  const std::optional<std::string> fault = find_user_id_fault(call.argument);
  if (!fault) return std::nullopt;
  return Refusal{Cause::kBadRequest, "the user_id in the path " + *fault};
}

std::string save_tag(std::string_view stored) { return '"' + to_hex(digest_of(stored)) + '"'; }

HttpResponse save_response(const std::string& stored) {
  HttpResponse response{.body = stored, .headers = {{"Cache-Control", "no-store"}}};
  if (!nlohmann::json::accept(stored)) {
    response = json_response({{"code", code_of(Cause::kSaveUnreadable)},
                              {"message", R"(the save is not JSON; "text" is what the store has)"},
                              {"text", stored}});
    response.status = http_status_of(Cause::kSaveUnreadable);
  }
  response.headers.emplace_back("ETag", save_tag(stored));
  return response;
}

std::optional<Refusal> check_preconditions(const NamedValues& headers,
                                           const std::optional<std::string>& stored) {
  const std::string tag = stored ? save_tag(*stored) : "";
  const auto is_current = [&](std::string_view item) {
    return stored && (item == "*" || item == tag);
  };
  const std::vector<std::string_view> wanted = header_items(headers, "if-match");
  if (!wanted.empty() && std::ranges::none_of(wanted, is_current)) {
    return Refusal{Cause::kSaveChanged,
                   "If-Match does not have the save's ETag, with its quotes; get the save again"};
  }
  if (std::ranges::any_of(header_items(headers, "if-none-match"), is_current)) {
    return Refusal{Cause::kSaveChanged, "the user has a save that If-None-Match rules out"};
  }
  return std::nullopt;
}

// No script could have stored one, and PostgreSQL cannot query JSON that has one.
bool holds_zero_byte(const sim::Table& table) {
  for (const auto& [key, item] : table) {
    for (const std::string* text : {std::get_if<std::string>(&key), item.string()}) {
      if (text != nullptr && text->find('\0') != std::string::npos) return true;
    }
    if (item.table() != nullptr && holds_zero_byte(*item.table())) return true;
  }
  return false;
}

StoreOutcome<HttpResponse> apply_save_edit(Database& database, const SaveEdit& edit) {
  if (is_claimed(database, edit.user_id)) {
    return Refusal{Cause::kSaveInUse, "a room has yet to give the save back; try again"};
  }
  const std::optional<std::string> stored = find_save(database, edit.user_id);
  if (!stored && !edit.json) return no_such_save();
  if (std::optional<Refusal> failed = check_preconditions(edit.headers, stored)) return *failed;
  if (!edit.json) {
    replace_save(database, edit.user_id, std::nullopt);
    return json_response({{"status", "ok"}});
  }
  // A large save would take too long to parse on the I/O thread.
  auto save = parse_save(*edit.json, edit.most_bytes);
  if (const auto* fault = std::get_if<std::string>(&save)) {
    return Refusal{Cause::kBadRequest, "the body cannot be a save: " + *fault};
  }
  if (holds_zero_byte(std::get<sim::Table>(save))) {
    return Refusal{Cause::kBadRequest, "the body cannot be a save: it has a zero byte"};
  }
  replace_save(database, edit.user_id, std::get<sim::Table>(std::move(save)));
  return save_response(find_save(database, edit.user_id).value());
}

std::optional<Refusal> find_seat_with_save(const Lobby& lobby, const std::string& user_id) {
  for (const auto& [id, seat] : lobby.seats()) {
    if (seat.profile.user_id != user_id || !seat.profile.holds_save) continue;
    return Refusal{Cause::kSaveInUse,
                   fmt::format("the user has a seat, as player {} in room {}; kick them first, or "
                               "send that room a command",
                               number(id), number(seat.room->id))};
  }
  return std::nullopt;
}

void try_save_edit(const ApiContext& server, const std::shared_ptr<const SaveEdit>& edit,
                   const OnStoreOutcome& conclude) {
  const auto then = [&server, edit, conclude](StoreOutcome<HttpResponse>& outcome, Time now) {
    const auto* refusal = std::get_if<Refusal>(&outcome);
    if (refusal == nullptr) {
      log_info("an operator {} the save of {}", edit->json ? "replaced" : "erased", edit->user_id);
    } else if (refusal->cause == Cause::kSaveInUse) {
      if (std::optional<Refusal> seated = find_seat_with_save(server.lobby, edit->user_id)) {
        outcome = std::move(*seated);
      } else if (now < edit->stops_waiting) {
        return server.after(kReleasePollInterval,
                            [&server, edit, conclude] { try_save_edit(server, edit, conclude); });
      }
    }
    conclude(outcome, now);
  };
  server.store->ask<HttpResponse>(
      [edit](Database& database) { return apply_save_edit(database, *edit); }, then);
}

RouteAnswer edit_save(const ApiContext& server, const Call& call, std::optional<std::string> body) {
  if (std::optional<Refusal> refusal = check_save_call(server, call)) return *refusal;
  const auto edit = std::make_shared<const SaveEdit>(
      SaveEdit{std::string{call.argument}, call.request.headers, std::move(body),
               server.settings.limits.script.save_bytes, call.now + kLongestWaitForRelease});
  return LateResponse{[&server, edit](Respond respond) {
    try_save_edit(server, edit, respond_in_time(server, std::move(respond)));
  }};
}

}  // namespace

RouteAnswer show_save(const ApiContext& server, const Call& call) {
  if (std::optional<Refusal> refusal = check_save_call(server, call)) return *refusal;
  return call_store(server, [user_id = std::string{call.argument}](Database& database) {
    const std::optional<std::string> stored = find_save(database, user_id);
    return stored ? StoreOutcome<HttpResponse>{save_response(*stored)} : no_such_save();
  });
}

RouteAnswer put_save(const ApiContext& server, const Call& call) {
  return edit_save(server, call, call.request.body);
}

RouteAnswer erase_save(const ApiContext& server, const Call& call) {
  return edit_save(server, call, std::nullopt);
}

std::optional<BodyLimit> save_body_limit(const config::Settings& settings,
                                         const HttpRequest& head) {
  if (head.method != "PUT" || !has_bearer(head, settings.server.admin_token)) return std::nullopt;
  // JSON may take six bytes to escape one.
  return BodyLimit{6 * settings.limits.script.save_bytes, "six times limits.save_bytes"};
}

}  // namespace sidestep::server
