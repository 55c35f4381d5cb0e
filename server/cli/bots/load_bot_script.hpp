#pragma once

#include "client/bots/load_test.hpp"

namespace sidestep::cli::bots {

/// A Lua script for one run with these options, which must outlive it. Throws config::Error if it
/// does not load. docs/bot-scripts.md describes what it may do.
std::unique_ptr<client::BotScript> load_bot_script(const std::string& file,
                                                   const client::LoadOptions& options);

}  // namespace sidestep::cli::bots
