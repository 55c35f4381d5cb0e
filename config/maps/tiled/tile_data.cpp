#include "config/maps/tiled/tile_data.hpp"

#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <span>

#include "config/files/unicode.hpp"
#include "protocol/base64.hpp"

namespace sidestep::config {
namespace {

static_assert(std::endian::native == std::endian::little, "ids are unpacked straight into memory");

using Bytes = std::span<unsigned char>;

[[noreturn]] void refuse_surplus(std::size_t count, const Place& where) {
  where.fail("the tile data holds more than the {} tiles that its size calls for", count);
}

void check_count(std::size_t found, std::size_t count, const Place& where) {
  if (found == count) return;
  where.fail("the tile data holds {} tiles, but its size calls for {}", found, count);
}

std::vector<std::uint32_t> decode_csv(std::string_view text, std::size_t count,
                                      const Place& where) {
  std::vector<std::uint32_t> ids;
  ids.reserve(std::min(count, text.size()));
  const auto ends_id = [&](std::size_t at) {
    return at == text.size() || text[at] == ',' || is_blank(text[at]);
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (ends_id(at)) continue;
    const std::size_t start = at;
    constexpr std::uint64_t kLargest = std::numeric_limits<std::uint32_t>::max();
    std::uint64_t id = 0;
    while (at < text.size() && is_decimal_digit(text[at]) && id <= kLargest) {
      id = id * 10 + (text[at++] - '0');
    }
    // Some JSON writers give every number a fraction.
    if (at > start && text.substr(at, 2) == ".0") at += 2;
    if (id > kLargest || !ends_id(at)) {
      while (!ends_id(at)) ++at;
      where.after(start).fail("{} is not a tile id, a whole number from 0 to {}",
                              quote(text.substr(start, at - start)), kLargest);
    }
    if (ids.size() == count) refuse_surplus(count, where.after(start));
    ids.push_back(static_cast<std::uint32_t>(id));
  }
  check_count(ids.size(), count, where);
  return ids;
}

/// This and the unpackers return how much of `out` they filled.
std::size_t decode_base64(std::string_view text, Bytes out, const Place& where) {
  if (const auto size = protocol::from_base64(trim(text), out)) return *size;
  // Some writers wrap their lines, or leave out the padding.
  std::string digits;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (is_blank(c) || c == '=') continue;
    const bool is_letter = (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
    if (!is_letter && !is_decimal_digit(c) && c != '+' && c != '/') {
      where.after(at).fail("the tile data is not base64 from {}", quote(text.substr(at)));
    }
    digits += c;
  }
  digits.append((4 - digits.size() % 4) % 4, '=');
  if (const auto size = protocol::from_base64(digits, out)) return *size;
  where.fail("the tile data is not base64: it ends too soon");
}

std::size_t unpack_zlib(Bytes packed, Bytes out, const Place& where) {
  constexpr int kZlibOrGzip = MAX_WBITS + 32;
  z_stream stream{};
  if (inflateInit2(&stream, kZlibOrGzip) != Z_OK) where.fail("zlib could not start");
  stream.next_in = packed.data();
  stream.avail_in = static_cast<uInt>(packed.size());
  stream.next_out = out.data();
  stream.avail_out = static_cast<uInt>(out.size());
  const int status = inflate(&stream, Z_FINISH);
  const std::string cause = stream.msg ? stream.msg : "it ends too soon";
  inflateEnd(&stream);
  if (status == Z_STREAM_END) return stream.total_out;
  if (status == Z_BUF_ERROR && stream.avail_out == 0) return out.size();
  where.fail("the tile data is not sound zlib or gzip: {}", cause);
}

std::size_t unpack_zstd(Bytes packed, Bytes out, const Place& where) {
  const std::size_t size = ZSTD_decompress(out.data(), out.size(), packed.data(), packed.size());
  if (!ZSTD_isError(size)) return size;
  if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) return out.size();
  where.fail("the tile data is not sound zstd: {}", ZSTD_getErrorName(size));
}

}  // namespace

std::vector<std::uint32_t> decode_tiles(std::string_view text, TileEncoding encoding,
                                        std::size_t count, const Place& where) {
  if (encoding == TileEncoding::kCsv) return decode_csv(text, count, where);
  const std::size_t most_decoded = text.size() / 4 * 3 + 3;
  // Unpacking stops at the one spare id, however much more there is.
  const bool is_packed = encoding != TileEncoding::kBase64;
  std::vector<std::uint32_t> ids(std::max(count, is_packed ? 0 : most_decoded / 4) + 1);
  const Bytes out{reinterpret_cast<unsigned char*>(ids.data()), ids.size() * 4};
  std::size_t size = 0;
  if (!is_packed) {
    size = decode_base64(text, out, where);
  } else {
    std::vector<unsigned char> packed(most_decoded);
    packed.resize(decode_base64(text, packed, where));
    size = (encoding == TileEncoding::kZlib ? unpack_zlib : unpack_zstd)(packed, out, where);
  }
  if (size > count * 4) refuse_surplus(count, where);
  check_count(size / 4, count, where);
  ids.resize(count);
  return ids;
}

}  // namespace sidestep::config
