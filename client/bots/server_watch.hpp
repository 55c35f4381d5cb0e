#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "client/bots/report.hpp"
#include "client/native/http.hpp"

namespace sidestep::client {

/// One reading of a server's `/metrics`.
struct Scrape {
  protocol::Time at;
  std::map<std::string, double, std::less<>> values;  ///< By name and labels, as they are written.
};

/// Lines that are not samples are skipped.
Scrape read_scrape(std::string_view text, protocol::Time at);

/// Reads the metrics of the admin port at `url`. `done` is called once, from `io`'s loop.
void scrape(Io& io, protocol::Url url, std::function<void(const Result<Scrape>&)> done);

ServerFigures figures_between(const Scrape& from, const Scrape& to);

}  // namespace sidestep::client
