#include "server/identity/user_id.hpp"

#include "server/identity/guest.hpp"
#include "sim/core/utf8.hpp"

namespace sidestep::server {

std::optional<std::string> find_user_id_fault(std::string_view user_id) {
  if (user_id.empty()) return "must not be empty";
  if (user_id.size() > kMostUserIdBytes) {
    return "must have at most " + std::to_string(kMostUserIdBytes) + " bytes";
  }
  // The store's text ends at a zero byte, so two such ids would share one save.
  if (user_id.find('\0') != user_id.npos) return "must not hold a zero byte";
  if (!sim::is_utf8(user_id)) return "must be UTF-8";
  return std::nullopt;
}

std::optional<std::string> find_account_id_fault(std::string_view user_id) {
  if (!is_guest_id(user_id)) return find_user_id_fault(user_id);
  return R"(must not be "guest:" and 32 hexadecimal digits, which is the form of a guest's id)";
}

}  // namespace sidestep::server
