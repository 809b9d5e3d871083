#include "backends/privacy/credentials.h"

#include <algorithm>
#include <array>

#include "backends/common/text.h"
#include "backends/privacy/mask.h"

namespace erp_bridge::privacy {
namespace {

constexpr size_t kShortest = 16;
constexpr std::string_view kBlockStart = "-----BEGIN";
constexpr auto kStarts =
    names("$2a$", "$2b$", "$2y$", "$argon2", "$pbkdf2", "pbkdf2_", "pbkdf2:", "$scrypt",
          "scrypt:", "$6$", "$5$", "$1$", "$P$", "SCRAM-SHA-256$", "SCRAM-SHA-1$", "{SSHA}",
          "eyJhbGci", "eyJ0eXAi", "sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_",
          "sk-proj-", "sk-ant-", "ghp_", "gho_", "ghs_", "github_pat_", "glpat-", "xoxb-", "xoxp-",
          "shpat_", "AKIA", "AIza", "erpb_", "-----BEGIN");
constexpr auto kIsFirstCharacter = [] {
  std::array<bool, 256> table{};
  for (const std::string_view start : kStarts) table[static_cast<unsigned char>(start[0])] = true;
  return table;
}();

size_t credential_length(std::string_view text) {
  if (!is_credential(text)) return 0;
  if (text.starts_with(kBlockStart)) {
    constexpr std::string_view kDashes = "-----";
    const size_t last_line = text.find("-----END");
    if (last_line == std::string_view::npos) return text.size();
    const size_t end = text.find(kDashes, last_line + kDashes.size());
    return end == std::string_view::npos ? text.size() : end + kDashes.size();
  }
  std::string_view word = text.substr(0, text.find_first_of(" \t\r\n\"'`<>()[];&|"));
  if (word.ends_with('.') || word.ends_with(',')) word.remove_suffix(1);
  return word.size() >= kShortest ? word.size() : 0;
}

}  // namespace

bool is_credential(std::string_view text) {
  return text.size() >= kShortest && kIsFirstCharacter[static_cast<unsigned char>(text[0])] &&
         std::ranges::any_of(
             kStarts, [&](auto start) { return text[1] == start[1] && text.starts_with(start); });
}

void mask_logins(std::string& text) {
  constexpr std::string_view kScheme = "://";
  const std::string_view all = text;
  std::string masked;
  size_t copied = 0;
  for (size_t at = all.find(kScheme); at != std::string_view::npos; at = all.find(kScheme, at)) {
    at += kScheme.size();
    const std::string_view authority = all.substr(at, all.find_first_of("/ \t\r\n\"", at) - at);
    const size_t host = authority.rfind('@');
    if (host == std::string_view::npos || authority.find(':') > host) continue;
    masked += all.substr(copied, at - copied);
    masked += mask(DataClass::kSecret, authority.substr(0, host));
    copied = at + host;
  }
  if (copied > 0) text = masked.append(all.substr(copied));
}

void mask_credentials(std::string& text) {
  const std::string_view all = text;
  std::string masked;
  size_t copied = 0;
  for (size_t at = 0; at + kShortest <= all.size(); ++at) {
    if (at > 0 && is_alphanumeric(all[at - 1])) continue;
    const size_t length = credential_length(all.substr(at));
    if (length == 0) continue;
    masked += all.substr(copied, at - copied);
    masked += mask(DataClass::kSecret, all.substr(at, length));
    copied = at + length;
    at = copied - 1;
  }
  if (copied > 0) text = masked.append(all.substr(copied));
}

}  // namespace erp_bridge::privacy
