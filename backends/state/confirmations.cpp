#include "backends/state/confirmations.h"

#include <openssl/sha.h>
#include <unistd.h>

#include <array>

#include "backends/common/error.h"
#include "backends/common/files.h"
#include "backends/common/text.h"

namespace erp_bridge::state {
namespace {

using namespace std::chrono_literals;

// So that a late repeat is still told that it is one.
constexpr std::chrono::milliseconds kKeptAfterExpiry = 7 * 24h;

constexpr std::array<std::string_view, 1> kMigrations = {R"(
  CREATE TABLE confirmations (
    token TEXT PRIMARY KEY,
    request TEXT NOT NULL,
    plan TEXT NOT NULL,
    expires BIGINT NOT NULL,
    spent INTEGER NOT NULL DEFAULT 0);
  CREATE INDEX confirmations_by_expiry ON confirmations (expires);
)"};

constexpr Schema kSchema{"confirmations", "the list of confirmations", kMigrations, kMigrations};

int64_t milliseconds_now() { return std::chrono::system_clock::now().time_since_epoch() / 1ms; }

// The letters keep a command line from taking it for a number.
std::string new_token() {
  std::array<uint64_t, 2> random{};
  if (::getentropy(random.data(), sizeof random) != 0) {
    throw Error("The system gives no random numbers: {}.", last_system_error());
  }
  return fmt::format("confirm_{:016x}{:016x}", random[0], random[1]);
}

// The token salts it, so that a guessed email address cannot be checked against the store.
Cell digest(std::string_view token, std::string_view text = {}) {
  const std::string whole = fmt::format("{} {}{}", token.size(), token, text);
  std::string sum(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(whole.data()), whole.size(),
         reinterpret_cast<unsigned char*>(sum.data()));
  return base64(sum);
}

Refusal already_used() {
  return Refusal(
      "This confirmation has already been used, and nothing was sent now. The change has probably "
      "been made: look in the ERP before you ask for a new preview.");
}

// Returns the digest of its plan.
Cell check_in(Transaction& transaction, std::string_view token, std::string_view request) {
  const auto rows = transaction.run(
      "SELECT plan, expires, spent FROM confirmations WHERE token = $1 AND request = $2",
      {digest(token), digest(token, request)});
  if (rows.empty()) {
    throw Refusal(
        "This confirmation was not given to this user for these arguments, so nothing was changed; "
        "repeat the preview's arguments exactly, or leave it out for a new preview.");
  }
  if (integer_of(rows[0][2]) != 0) throw already_used();
  if (integer_of(rows[0][1]) <= milliseconds_now()) {
    throw Refusal(
        "This confirmation has expired, so nothing was changed; leave it out for a new preview.");
  }
  return rows[0][0];
}

}  // namespace

Confirmations::Confirmations(const Location& location, std::chrono::milliseconds lifetime)
    : database_(database_at(location, kSchema)), lifetime_(lifetime) {}

std::string Confirmations::issue(std::string_view request, std::string_view plan) {
  const std::string token = new_token();
  const int64_t now = milliseconds_now();
  database_->transact(Access::kWrite, [&](Transaction& transaction) {
    transaction.run("DELETE FROM confirmations WHERE expires < $1",
                    {now - kKeptAfterExpiry.count()});
    transaction.run(
        "INSERT INTO confirmations (token, request, plan, expires) VALUES ($1, $2, $3, $4)",
        {digest(token), digest(token, request), digest(token, plan), now + lifetime_.count()});
  });
  return token;
}

void Confirmations::check(std::string_view token, std::string_view request) {
  database_->transact(Access::kRead,
                      [&](Transaction& transaction) { check_in(transaction, token, request); });
}

void Confirmations::spend(std::string_view token, std::string_view request, std::string_view plan) {
  database_->transact(Access::kWrite, [&](Transaction& transaction) {
    if (check_in(transaction, token, request) != digest(token, plan)) {
      throw Refusal(
          "The ERP's data has changed since the preview, so nothing was sent; leave out the "
          "confirmation for a new preview, and show that to the user.");
    }
    // In PostgreSQL, others may have come this far too.
    const auto won = transaction.run(
        "UPDATE confirmations SET spent = 1 WHERE token = $1 AND spent = 0 RETURNING spent",
        {digest(token)});
    if (won.empty()) throw already_used();
  });
}

}  // namespace erp_bridge::state
