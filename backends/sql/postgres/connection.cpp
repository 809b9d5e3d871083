#include "backends/sql/postgres/connection.h"

#include <poll.h>

#include <array>
#include <charconv>
#include <thread>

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

std::string_view parameter(PGconn* handle, const char* name) {
  const char* value = libpq().PQparameterStatus(handle, name);
  return value != nullptr ? value : "";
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

Connection::Connection(const DatabaseUrl& url, const Deadline& deadline)
    : handle_(nullptr, libpq().PQfinish) {
  // What follows the URL overrides it.
  const std::array<const char*, 4> keys = {"fallback_application_name", "dbname",
                                           "client_encoding"};
  const std::array<const char*, 4> values = {"erp-bridge", url.postgres.reveal().c_str(), "UTF8"};
  handle_.reset(libpq().PQconnectStartParams(keys.data(), values.data(), 1));
  PGconn* handle = handle_.get();
  for (auto step = PGRES_POLLING_WRITING; step != PGRES_POLLING_OK;
       step = libpq().PQconnectPoll(handle)) {
    if (step == PGRES_POLLING_FAILED || libpq().PQstatus(handle) == CONNECTION_BAD) {
      constexpr size_t kLongestMessage = 400;
      throw Error(
          "Cannot connect to the database: {} Check DATABASE_URL, and that the server is up.",
          excerpt(hide_secrets(libpq().PQerrorMessage(handle), url.secrets()), kLongestMessage));
    }
    await(handle, step == PGRES_POLLING_READING, step == PGRES_POLLING_WRITING, deadline);
  }
  libpq().PQsetNoticeProcessor(handle, [](void*, const char*) {}, nullptr);
  libpq().PQsetnonblocking(handle, 1);
  libpq().PQenterPipelineMode(handle);
}

Connection::~Connection() {
  PGcancel* request = is_idle_ ? nullptr : libpq().PQgetCancel(handle_.get());
  if (request == nullptr) return;
  // It needs a connection of its own, which may hang; the caller's answer must not wait for that.
  std::thread([request] {
    std::array<char, 256> ignored{};
    libpq().PQcancel(request, ignored.data(), ignored.size());
    libpq().PQfreeCancel(request);
  }).detach();
}

Transaction::Transaction(Connection& connection, const Deadline& deadline)
    : connection_(connection), handle_(connection.handle_.get()), deadline_(deadline) {
  deadline.check(kAwaited);
  if (!std::exchange(connection.is_idle_, false)) throw ConnectionLost();
  add("BEGIN READ ONLY");
  ++opening_statements_;
  set(fmt::format("statement_timeout = {}", deadline.remaining().count() + 1));
  // With this off, the server and the guard would disagree about where a string ends.
  if (parameter(handle_, "standard_conforming_strings") != "on")
    set("standard_conforming_strings = on");
  if (!parameter(handle_, "DateStyle").starts_with("ISO")) set("DateStyle = ISO");
  set("extra_float_digits = 3");  // or else floats may come rounded
  set("jit = off");               // compiling cannot be interrupted
}

void Transaction::require(int succeeded) const {
  if (succeeded != 1) throw ConnectionLost();
}

void Transaction::set(std::string_view assignment) {
  add(fmt::format("SET LOCAL {}", assignment));
  ++opening_statements_;
}

void Transaction::add(const std::string& sql, std::span<const Parameter> parameters) {
  std::vector<const char*> values;
  values.reserve(parameters.size());
  for (const auto& [type, text] : parameters) values.push_back(text ? text->c_str() : nullptr);
  require(libpq().PQsendQueryParams(handle_, sql.c_str(), static_cast<int>(values.size()), nullptr,
                                    values.data(), nullptr, nullptr, 0));
}

void Transaction::add_description(const std::string& sql) {
  require(libpq().PQsendPrepare(handle_, "", sql.c_str(), 0, nullptr));
  require(libpq().PQsendDescribePrepared(handle_, ""));
}

void Transaction::send() {
  add("ROLLBACK");
  require(libpq().PQpipelineSync(handle_));
  is_flushed_ = false;
  for (int left = std::exchange(opening_statements_, 0); left > 0; --left) next();
}

// Holds null between the results of two statements.
Rows Transaction::receive() {
  while (libpq().PQisBusy(handle_) != 0) {
    is_flushed_ = is_flushed_ || libpq().PQflush(handle_) == 0;
    await(handle_, true, !is_flushed_, deadline_);
    require(libpq().PQconsumeInput(handle_));
  }
  Rows rows(libpq().PQgetResult(handle_));
  require(libpq().PQstatus(handle_) == CONNECTION_OK ? 1 : 0);
  return rows;
}

void Transaction::throw_if_failed(const Rows& rows) {
  if (libpq().PQresultStatus(rows.handle()) != PGRES_FATAL_ERROR) return;
  const auto field = [&](char code) -> std::string {
    const char* value = libpq().PQresultErrorField(rows.handle(), code);
    return value != nullptr ? value : "";
  };
  if (field(PG_DIAG_SEVERITY_NONLOCALIZED) != "ERROR") throw ConnectionLost();
  deadline_.check(kAwaited);
  finish();
  ServerError error(field(PG_DIAG_MESSAGE_PRIMARY));
  error.state = field(PG_DIAG_SQLSTATE);
  error.hint = field(PG_DIAG_MESSAGE_HINT);
  error.is_about_text = !field(PG_DIAG_STATEMENT_POSITION).empty();
  throw ServerError(std::move(error));
}

Rows Transaction::next() {
  Rows rows = receive();
  throw_if_failed(rows);
  receive();
  return rows;
}

Rows Transaction::next_description() {
  next();
  return next();
}

void Transaction::stream(const std::function<void(const Rows&)>& take) {
  libpq().PQsetSingleRowMode(handle_);
  for (Rows rows = receive(); rows.handle() != nullptr; rows = receive()) {
    throw_if_failed(rows);
    take(rows);
  }
}

void Transaction::finish() {
  for (;; send()) {
    while (libpq().PQresultStatus(receive().handle()) != PGRES_PIPELINE_SYNC) {
      deadline_.check(kAwaited);
    }
    // After an error, the server has skipped the ROLLBACK too.
    if (libpq().PQtransactionStatus(handle_) == PQTRANS_IDLE) break;
  }
  connection_.is_idle_ = true;
}

}  // namespace erp_bridge::sql::pg
