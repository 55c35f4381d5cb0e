#pragma once

#include <span>

#include "config/files/embedded_file.hpp"
#include "server/http/dispatch.hpp"

namespace sidestep::server {

/// What client/web/scripts/build_page.ts writes. With SIDESTEP_WEB off there is nothing.
std::span<const config::EmbeddedFile> page_files();

/// The answer to `GET /`.
RouteAnswer play_page(const HttpRequest& request);

}  // namespace sidestep::server
