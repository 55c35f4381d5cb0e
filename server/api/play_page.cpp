#include <algorithm>
#include <map>

#include "config/files/unicode.hpp"
#include "server/api/api.hpp"

namespace sidestep::server {
namespace {

std::string page_file(std::string_view name) {
  const std::span<const config::EmbeddedFile> files = page_files();
  const auto found = std::ranges::find(files, name, &config::EmbeddedFile::name);
  return found == files.end() ? std::string{} : std::string{found->bytes};
}

struct PlayPage {
  std::shared_ptr<const std::string> plain = std::make_shared<std::string>(page_file("page.html"));
  std::shared_ptr<const std::string> gzipped =
      std::make_shared<std::string>(page_file("page.html.gz"));
  std::string policy = page_file("policy.txt");
  std::string etag = page_file("etag.txt");
};

bool accepts_gzip(const HttpRequest& request) {
  return std::ranges::any_of(header_items(request.headers, "accept-encoding"), [](auto item) {
    const std::size_t weight = item.find(';');
    if (config::ascii_lower(config::trim(item.substr(0, weight))) != "gzip") return false;
    // Its weight, if it has one, is a refusal when it has no digit but 0.
    return weight == item.npos || item.find_first_of("123456789") != item.npos;
  });
}

bool has_cached(const HttpRequest& request, std::string_view etag) {
  const std::string_view quoted = etag.substr(etag.find('"'));  // Weak or not, it is the same tag.
  return std::ranges::any_of(header_items(request.headers, "if-none-match"),
                             [&](auto item) { return item == "*" || item.ends_with(quoted); });
}

}  // namespace

RouteAnswer play_page(const HttpRequest& request) {
  if (page_files().empty()) {
    return Refusal{Cause::kNotFound,
                   "this build has no play page (SIDESTEP_WEB=OFF); clients can still join"};
  }
  static const PlayPage kPage;
  HttpResponse response{.content_type = "text/html; charset=utf-8",
                        .headers = {{"Content-Security-Policy", kPage.policy},
                                    {"Referrer-Policy", "no-referrer"},
                                    {"Cache-Control", "no-cache"},
                                    {"ETag", kPage.etag},
                                    {"Vary", "Accept-Encoding"}}};
  if (has_cached(request, kPage.etag)) {
    response.status = 304;
  } else if (accepts_gzip(request)) {
    response.headers.emplace_back("Content-Encoding", "gzip");
    response.shared_body = kPage.gzipped;
  } else {
    response.shared_body = kPage.plain;
  }
  return response;
}

RouteAnswer page_core(std::string_view name) {
  static const auto kCores = [] {
    std::map<std::string, std::shared_ptr<const std::string>, std::less<>> cores;
    for (const config::EmbeddedFile& file : page_files()) {
      if (!file.name.ends_with(".wasm.gz")) continue;
      cores[page_file("core_version.txt") + '-' + std::string{file.name}] =
          std::make_shared<std::string>(file.bytes);
    }
    return cores;
  }();
  const auto found = kCores.find(name);
  if (found == kCores.end()) {
    return Refusal{Cause::kNotFound, "this server has no such core; load its page again"};
  }
  return HttpResponse{.content_type = "application/gzip",
                      .headers = {{"Cache-Control", "public, max-age=31536000, immutable"}},
                      .shared_body = found->second};
}

}  // namespace sidestep::server
