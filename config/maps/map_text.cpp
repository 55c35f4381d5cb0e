#include <utility>

#include "config/files/read_text.hpp"
#include "config/files/unicode.hpp"
#include "config/maps/formats.hpp"
#include "config/maps/wad/sector_file.hpp"

namespace sidestep::config {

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
