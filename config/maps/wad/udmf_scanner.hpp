#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "config/maps/syntax/source.hpp"

namespace sidestep::config {

/// `key = value;`. Quotes around the value make no difference to its readers, which throw Error.
struct UdmfField {
  std::string key;  ///< In small letters.
  std::string_view value;
  Place where;

  [[nodiscard]] bool boolean() const;
  /// It may have a fraction.
  [[nodiscard]] double number(std::int64_t least, std::int64_t most) const;
  [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t most) const;
};

/// Reads the words of UDMF text, past its blanks and comments. Throws Error.
class UdmfScanner {
 public:
  explicit UdmfScanner(const Source& source) : source_{source}, text_{source.text} {}

  [[nodiscard]] bool is_done() { return skip() == text_.size(); }
  [[nodiscard]] Place here() { return {&source_, skip()}; }

  /// Passes the sign, if it is next.
  bool take(char sign);
  /// In small letters.
  std::string name(const char* expected);
  /// Reads from the `=` to the `;`.
  UdmfField rest_of_field(std::string key, const Place& where);

 private:
  std::size_t skip();
  std::string_view value();
  [[noreturn]] void fail(const char* expected);

  const Source& source_;
  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace sidestep::config
