#include "backends/state/postgres_session.h"

#include <poll.h>

#include <array>

#include "backends/common/text.h"

namespace erp_bridge::state {
namespace {

using sql::pg::libpq;

constexpr size_t kLongestCause = 300;

void require(bool succeeded) {
  if (!succeeded) throw PostgresFailure("the connection was lost");
}

Cell as_text(const Value& value) {
  if (const auto* number = std::get_if<int64_t>(&value)) return std::to_string(*number);
  const Cell& text = std::get<Cell>(value);
  if (text && text->find('\0') != std::string::npos) {
    throw Refusal("Invalid arguments: PostgreSQL cannot keep a NUL character; take it out.");
  }
  return text;
}

}  // namespace

PostgresSession::PostgresSession(const sql::DatabaseUrl& url, const Deadline& deadline)
    : handle_(nullptr, libpq().PQfinish) {
  const auto keys = std::to_array<const char*>({"dbname", "client_encoding", nullptr});
  const auto values = std::to_array<const char*>({url.postgres.reveal().c_str(), "UTF8", nullptr});
  handle_.reset(libpq().PQconnectStartParams(keys.data(), values.data(), 1));
  auto step = PGRES_POLLING_WRITING;
  while (step != PGRES_POLLING_OK && libpq().PQstatus(handle_.get()) != CONNECTION_BAD) {
    wait(step == PGRES_POLLING_WRITING, deadline);
    step = libpq().PQconnectPoll(handle_.get());
  }
  if (step != PGRES_POLLING_OK) {
    const std::string cause = hide_secrets(libpq().PQerrorMessage(handle_.get()), url.secrets());
    throw PostgresFailure("{}", excerpt(cause.substr(0, cause.find('\n')), kLongestCause));
  }
  libpq().PQsetNoticeProcessor(handle_.get(), [](void*, const char*) {}, nullptr);
  libpq().PQsetnonblocking(handle_.get(), 1);
}

std::vector<Row> PostgresSession::run(const std::string& sql, const std::vector<Value>& values,
                                      const Deadline& deadline) {
  std::vector<Cell> texts;
  texts.reserve(values.size());
  std::vector<const char*> pointers;
  for (const Value& value : values) {
    const Cell& text = texts.emplace_back(as_text(value));
    pointers.push_back(text ? text->c_str() : nullptr);
  }
  require(libpq().PQsendQueryParams(handle_.get(), sql.c_str(), static_cast<int>(values.size()),
                                    nullptr, pointers.data(), nullptr, nullptr, 0) == 1);
  const sql::pg::Rows result = next_result(deadline);
  if (libpq().PQresultStatus(result.handle()) == PGRES_FATAL_ERROR) {
    const char* cause = libpq().PQresultErrorField(result.handle(), PG_DIAG_MESSAGE_PRIMARY);
    require(cause != nullptr);
    throw PostgresFailure("{}", excerpt(cause, kLongestCause));
  }
  require(next_result(deadline).handle() == nullptr);

  std::vector<Row> rows(static_cast<size_t>(result.size()));
  for (int index = 0; Row& row : rows) {
    for (int column = 0; column < result.columns(); ++column) {
      row.push_back(result.is_null(index, column) ? Cell() : Cell(result.text(index, column)));
    }
    ++index;
  }
  return rows;
}

void PostgresSession::wait(bool to_write, const Deadline& deadline) const {
  pollfd socket{libpq().PQsocket(handle_.get()),
                static_cast<int16_t>(to_write ? POLLIN | POLLOUT : POLLIN), 0};
  while (::poll(&socket, 1, static_cast<int>(deadline.remaining().count())) <= 0) {
    if (deadline.over()) throw PostgresFailure("no answer in {} s", deadline.timeout().seconds);
  }
}

sql::pg::Rows PostgresSession::next_result(const Deadline& deadline) const {
  while (libpq().PQisBusy(handle_.get()) != 0) {
    wait(libpq().PQflush(handle_.get()) == 1, deadline);
    require(libpq().PQconsumeInput(handle_.get()) == 1);
  }
  return sql::pg::Rows(libpq().PQgetResult(handle_.get()));
}

}  // namespace erp_bridge::state
