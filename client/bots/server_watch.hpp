#pragma once

#include <functional>
#include <string_view>

#include "client/bots/report.hpp"
#include "client/native/io.hpp"

namespace sidestep::client {

/// One reading of a server's `/metrics`.
struct Scrape {
  protocol::Time at;
  std::map<std::string, double, std::less<>> values;  ///< By name and labels, as they are written.
};

/// Lines that are not samples are skipped.
Scrape read_scrape(std::string_view text, protocol::Time at);

/// Reads the metrics of the admin port at `url`. It ends in `done` or in `failed`.
void scrape(Io& io, protocol::Url url, const std::function<void(const Scrape&)>& done,
            const OnError& failed);

ServerFigures figures_between(const Scrape& from, const Scrape& to);

}  // namespace sidestep::client
