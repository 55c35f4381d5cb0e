#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <utility>

#include "server/api/api.hpp"
#include "server/store/store_queue.hpp"

// Answering a request from the store, which may be down or stalled.

namespace sidestep::server {

inline constexpr std::chrono::seconds kLongestStoreCall{10};

/// Runs in a transaction on the store's thread, perhaps more than once, so it must own all that it
/// uses. A refusal undoes nothing.
using StoreCall = std::function<StoreOutcome<HttpResponse>(Database&)>;
using OnStoreOutcome = std::function<void(StoreOutcome<HttpResponse>&, Time now)>;

inline Refusal no_store() {
  return {Cause::kNotFound, "this server has no store; set server.data_dir or store.url"};
}

/// Responds with the first outcome that it is given, or with a 503 if none comes in time.
inline OnStoreOutcome respond_in_time(const ApiContext& server, Respond respond) {
  const auto unanswered = std::make_shared<Respond>(std::move(respond));
  OnStoreOutcome conclude = [&server, unanswered](StoreOutcome<HttpResponse>& outcome, Time) {
    if (!*unanswered) return;
    const auto* refusal = std::get_if<Refusal>(&outcome);
    std::exchange(*unanswered, nullptr)(refusal != nullptr
                                            ? refusal_response(*refusal, server.metrics)
                                            : std::get<HttpResponse>(std::move(outcome)));
  };
  server.after(kLongestStoreCall, [conclude] {
    StoreOutcome<HttpResponse> late = Refusal{
        Cause::kStoreUnavailable, "the store has not answered; the request may yet take effect"};
    conclude(late, Time::clock::now());
  });
  return conclude;
}

/// A route's answer: what `call` gives, once that has been committed.
inline RouteAnswer call_store(const ApiContext& server, StoreCall call) {
  if (server.store == nullptr) return no_store();
  return LateResponse{[&server, call = std::move(call)](Respond respond) {
    server.store->ask<HttpResponse>(call, respond_in_time(server, std::move(respond)));
  }};
}

}  // namespace sidestep::server
