#include "bridge/access/tokens.h"

#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

#include <algorithm>

#include "backends/common/error.h"
#include "backends/common/text.h"
#include "bridge/access/caller.h"

namespace erp_bridge {
namespace {

using Bytes = std::array<unsigned char, 32>;

Bytes sha256(std::string_view text) {
  // Looking the algorithm up takes longer than hashing.
  static const EVP_MD* const algorithm = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  Bytes digest{};
  if (EVP_Digest(text.data(), text.size(), digest.data(), nullptr, algorithm, nullptr) != 1) {
    throw Error("OpenSSL cannot compute SHA-256; check its configuration.");
  }
  return digest;
}

std::string hexadecimal(const Bytes& bytes) { return fmt::format("{:02x}", fmt::join(bytes, "")); }

bool is_visible_ascii(char c) { return c > ' ' && c < '\x7f'; }

}  // namespace

Secret mint_token() {
  Bytes random{};
  if (RAND_bytes(random.data(), random.size()) != 1) throw Error("There are no random numbers.");
  return Secret("erpb_" + hexadecimal(random));
}

std::string token_hash(std::string_view token) { return hexadecimal(sha256(token)); }

void check_user_name(std::string_view name) {
  if (name == kLocalUser || name == kAnonymousUser) {
    throw Error("The audit log uses the name '{}' itself; give that user another.", name);
  }
  if (name.empty() || excerpt(name, 128) != name) {
    throw Error("A user's name must be one line of 1 to 128 characters.");
  }
}

std::vector<UserToken> split_tokens(const Secret& list) {
  std::vector<UserToken> entries;
  for (const std::string_view entry : split(list.reveal(), ',')) {
    if (trim(entry).empty()) continue;
    const size_t colon = entry.find(':');
    const size_t name_length = colon == std::string_view::npos ? 0 : colon;
    entries.push_back({std::string(trim(entry.substr(0, name_length))),
                       Secret(std::string(trim(entry.substr(colon + 1))))});
  }
  return entries;
}

void Tokens::add_list(const Secret& list) {
  size_t position = 0;
  for (const auto& [user, secret] : split_tokens(list)) {
    const std::string& token = secret.reveal();
    // The entry goes by its number: written the wrong way round, its name is the token.
    const auto faulty = [&, number = ++position](std::string_view fault) {
      return Error("Entry {} of MCP_API_TOKENS {}. `erp-bridge token NAME` makes a token.", number,
                   fault);
    };
    if (user.empty()) throw faulty("names no user; write user:token,user:token");
    if (token.size() < kShortestToken) {
      throw faulty(
          fmt::format("has too short a token; it needs at least {} characters", kShortestToken));
    }
    if (!std::ranges::all_of(token, is_visible_ascii)) {
      throw faulty("has a space or a non-ASCII character in its token; commas separate entries");
    }
    add_hash(user, token_hash(token));
  }
}

void Tokens::add_hash(const std::string& user, std::string_view hash) {
  check_user_name(user);
  Entry entry{user};
  size_t length = 0;
  if (OPENSSL_hexstr2buf_ex(entry.digest.data(), entry.digest.size(), &length,
                            std::string(hash).c_str(), '\0') != 1 ||
      length != entry.digest.size() || entry.digest == sha256("")) {
    throw Error(
        "The token_sha256 of '{}' must be the 64 hexadecimal digits that `erp-bridge token` "
        "prints, not the token itself.",
        user);
  }
  const auto same = std::ranges::find(entries_, entry.digest, &Entry::digest);
  if (same != entries_.end() && same->user != user) {
    throw Error("'{}' and '{}' have the same token; each user needs their own.", same->user, user);
  }
  entries_.push_back(std::move(entry));
}

std::optional<std::string_view> Tokens::owner_of(std::string_view token) const {
  const Digest digest = sha256(token);
  std::optional<std::string_view> owner;
  for (const Entry& entry : entries_) {
    if (CRYPTO_memcmp(entry.digest.data(), digest.data(), digest.size()) == 0) owner = entry.user;
  }
  // A hash does not show at start-up that its token is short.
  return token.size() >= kShortestToken ? owner : std::nullopt;
}

}  // namespace erp_bridge
