#include "server/identity/guest.hpp"

#include "server/core/secret.hpp"

namespace sidestep::server {
namespace {

constexpr std::string_view kGuestPrefix = "guest:";
constexpr std::size_t kGuestIdDigits = 32;

bool is_lower_hex(std::string_view text, std::size_t digits) {
  return text.size() == digits && text.find_first_not_of("0123456789abcdef") == text.npos;
}

}  // namespace

bool is_guest_secret(std::string_view text) { return is_lower_hex(text, kSecretLength); }

std::string guest_id_of(std::string_view secret) {
  return std::string{kGuestPrefix} + to_hex(digest_of(secret)).substr(0, kGuestIdDigits);
}

bool is_guest_id(std::string_view user_id) {
  return user_id.starts_with(kGuestPrefix) &&
         is_lower_hex(user_id.substr(kGuestPrefix.size()), kGuestIdDigits);
}

}  // namespace sidestep::server
