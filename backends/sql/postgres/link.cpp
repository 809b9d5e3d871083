#include "backends/sql/postgres/link.h"

#include <poll.h>

#include <array>
#include <charconv>

#include "backends/common/text.h"
#include "backends/sql/database.h"

namespace erp_bridge::sql::pg {
namespace {

void await(PGconn* handle, bool to_read, bool to_write, const Deadline& deadline) {
  constexpr int64_t kBetweenChecksMs = 20;
  pollfd socket{libpq().PQsocket(handle),
                static_cast<int16_t>((to_read ? POLLIN : 0) | (to_write ? POLLOUT : 0)), 0};
  if (socket.fd < 0) throw ConnectionLost();
  do {
    deadline.check(kAwaited);
  } while (::poll(&socket, 1,
                  static_cast<int>(std::min(kBetweenChecksMs, deadline.remaining().count()))) <= 0);
}

}  // namespace

std::string_view Rows::text(int row, int column) const {
  return {libpq().PQgetvalue(handle(), row, column),
          static_cast<size_t>(libpq().PQgetlength(handle(), row, column))};
}

int64_t Rows::integer(int row, int column) const {
  const std::string_view digits = text(row, column);
  int64_t value = 0;
  std::from_chars(digits.begin(), digits.end(), value);
  return value;
}

Link::Link(const DatabaseUrl& url, const Deadline& deadline) : handle_(nullptr, libpq().PQfinish) {
  // What follows the URL overrides it.
  const std::array<const char*, 4> keys = {"fallback_application_name", "dbname",
                                           "client_encoding"};
  const std::array<const char*, 4> values = {"erp-bridge", url.postgres.reveal().c_str(), "UTF8"};
  handle_.reset(libpq().PQconnectStartParams(keys.data(), values.data(), 1));
  for (auto step = PGRES_POLLING_WRITING; step != PGRES_POLLING_OK;
       step = libpq().PQconnectPoll(handle())) {
    if (step == PGRES_POLLING_FAILED || libpq().PQstatus(handle()) == CONNECTION_BAD) {
      constexpr size_t kLongestMessage = 400;
      const std::string cause = hide_secrets(libpq().PQerrorMessage(handle()), url.secrets());
      throw CannotConnect("{}", excerpt(cause, kLongestMessage));
    }
    await(handle(), step == PGRES_POLLING_READING, step == PGRES_POLLING_WRITING, deadline);
  }
  libpq().PQsetNoticeProcessor(handle(), [](void*, const char*) {}, nullptr);
  libpq().PQsetnonblocking(handle(), 1);
}

Rows Link::receive(const Deadline& deadline) {
  while (libpq().PQisBusy(handle()) != 0) {
    await(handle(), true, libpq().PQflush(handle()) == 1, deadline);
    if (libpq().PQconsumeInput(handle()) != 1) throw ConnectionLost();
  }
  Rows rows(libpq().PQgetResult(handle()));
  if (libpq().PQstatus(handle()) != CONNECTION_OK) throw ConnectionLost();
  return rows;
}

}  // namespace erp_bridge::sql::pg
