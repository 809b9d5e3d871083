#include "backends/state/postgres_session.h"

#include "backends/common/text.h"

namespace erp_bridge::state {
namespace {

using sql::pg::libpq;

constexpr size_t kLongestCause = 300;

void require(bool succeeded) {
  if (!succeeded) throw PostgresFailure("the connection was lost");
}

auto failing_with_cause(const Deadline& deadline, const auto& wait) {
  try {
    return wait();
  } catch (const sql::pg::CannotConnect& failure) {
    throw PostgresFailure("{}", failure.what());
  } catch (const Error&) {
    require(deadline.over());
    throw PostgresFailure("no answer in {} s", deadline.timeout().seconds);
  }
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
    : link_(failing_with_cause(deadline, [&] { return sql::pg::Link(url, deadline); })) {}

std::vector<Row> PostgresSession::run(const std::string& sql, const std::vector<Value>& values,
                                      const Deadline& deadline) {
  std::vector<Cell> texts;
  texts.reserve(values.size());
  std::vector<const char*> pointers;
  for (const Value& value : values) {
    const Cell& text = texts.emplace_back(as_text(value));
    pointers.push_back(text ? text->c_str() : nullptr);
  }
  require(libpq().PQsendQueryParams(link_.handle(), sql.c_str(), static_cast<int>(values.size()),
                                    nullptr, pointers.data(), nullptr, nullptr, 0) == 1);
  const auto next_result = [&] {
    return failing_with_cause(deadline, [&] { return link_.receive(deadline); });
  };
  const sql::pg::Rows result = next_result();
  if (libpq().PQresultStatus(result.handle()) == PGRES_FATAL_ERROR) {
    const char* cause = libpq().PQresultErrorField(result.handle(), PG_DIAG_MESSAGE_PRIMARY);
    require(cause != nullptr);
    throw PostgresFailure("{}", excerpt(cause, kLongestCause));
  }
  require(next_result().handle() == nullptr);

  std::vector<Row> rows(static_cast<size_t>(result.size()));
  for (int index = 0; Row& row : rows) {
    for (int column = 0; column < result.columns(); ++column) {
      row.push_back(result.is_null(index, column) ? Cell() : Cell(result.text(index, column)));
    }
    ++index;
  }
  return rows;
}

}  // namespace erp_bridge::state
