#include "config/maps/loading.hpp"

#include <algorithm>
#include <utility>

#include "config/files/read_text.hpp"
#include "config/files/unicode.hpp"

namespace sidestep::config {

std::filesystem::path Loading::locate(const Node& reference, std::string_view what) {
  const Place where = reference.place();
  const std::string written{reference.text()};
  // Each folder on the way may have to be searched.
  budget.spend(16384 + 256 * std::min<std::size_t>(written.size(), 4096), where);
  if (is_url(written)) {
    where.fail("the {} {} is a URL, and only local files are read", what, quote(written));
  }
  std::filesystem::path file = resolve(where.source->path, written);
  std::error_code failure;
  if (!is_builtin(file) && !std::filesystem::is_regular_file(file, failure)) {
    where.fail("cannot read the {} {}: {}; its path counts from this file's folder", what,
               quote(written), failure ? failure.message() : "it is not a regular file");
  }
  return file;
}

Node Loading::open(const std::filesystem::path& file) {
  Source source = budget.read(file);
  decode_map_text(source, budget);
  return documents.emplace_back(std::move(source), budget).root();
}

bool is_dmm(std::string_view text) {
  const std::size_t start = skip_blanks_and_comments(text, 0);
  return text.substr(start, 1).find_first_of("\"/(") == 0 && !is_udmf(text);
}

void decode_map_text(Source& source, Budget& budget) {
  if (!is_text(source.text)) {
    if (is_dmm(source.text)) {
      // BYOND saved in the code page of its machine, but only strings go beyond ASCII.
      budget.spend(2 * source.text.size(), {&source});
      source.text = to_valid_utf8(source.text);
    } else {
      convert_xml(source, budget);
    }
    check_text(source.text, source.path);
  }
  source.text = tidy_text(std::move(source.text));
}

}  // namespace sidestep::config
