#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "backends/common/secret.h"

namespace erp_bridge {

inline constexpr size_t kShortestToken = 16;

// 256 random bits.
Secret mint_token();

// SHA-256 in hexadecimal, as the settings hold it. Tokens are random, so it needs no salt.
std::string token_hash(std::string_view token);

// Throws Error unless the name can be a token's owner in the settings and in the audit log.
void check_user_name(std::string_view name);

struct UserToken {
  std::string user;  // empty if the entry names none
  Secret token;
};

// The entries of `user:token,…`, unchecked.
std::vector<UserToken> split_tokens(const Secret& list);

// Who owns which bearer token. It keeps only their hashes.
class Tokens {
 public:
  // These throw Error, which never quotes a token.
  void add_list(const Secret& list);
  void add_hash(const std::string& user, std::string_view hash);

  bool empty() const { return entries_.empty(); }
  size_t size() const { return entries_.size(); }

  // Takes the same time however much of a token is right.
  std::optional<std::string_view> owner_of(std::string_view token) const;

 private:
  using Digest = std::array<unsigned char, 32>;
  struct Entry {
    std::string user;
    Digest digest;
  };

  std::vector<Entry> entries_;
};

}  // namespace erp_bridge
