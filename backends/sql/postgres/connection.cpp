#include "backends/sql/postgres/connection.h"

#include <array>
#include <thread>

#include "backends/common/text.h"

namespace erp_bridge::sql::pg {
namespace {

struct Setting {
  std::string_view name;
  std::string_view value;
};

constexpr auto kSettings = std::to_array<Setting>({
    {"extra_float_digits", "3"},      // or else floats may come rounded
    {"jit", "off"},                   // compiling cannot be interrupted
    {"synchronize_seqscans", "off"},  // so that all pages see the rows in one order
});

// A plan for any value may be far the slower for this one. Other queries set their own limit.
constexpr int kKeptPlanTimeoutMs = 500;
constexpr size_t kMostPrepared = 64;

std::string_view parameter(PGconn* handle, const char* name) {
  const char* value = libpq().PQparameterStatus(handle, name);
  return value != nullptr ? value : "";
}

}  // namespace

Connection::Connection(const DatabaseUrl& url, const Deadline& deadline) try
    : link_(url, deadline) {
  libpq().PQenterPipelineMode(link_.handle());
} catch (const CannotConnect& cause) {
  throw Error("Cannot connect to the database ({}). Check DATABASE_URL, and that the server is up.",
              cause.what());
}

Connection::~Connection() {
  PGcancel* request = is_idle_ ? nullptr : libpq().PQgetCancel(link_.handle());
  if (request == nullptr) return;
  // It needs a connection of its own, which may hang; the caller's answer must not wait for that.
  std::thread([request] {
    std::array<char, 256> ignored{};
    libpq().PQcancel(request, ignored.data(), ignored.size());
    libpq().PQfreeCancel(request);
  }).detach();
}

Transaction::Transaction(Connection& connection, const Deadline& deadline, Planning planning)
    : connection_(connection), handle_(connection.link_.handle()), deadline_(deadline) {
  deadline.check(kAwaited);
  if (!connection.is_idle_) throw ConnectionLost();
  if (planning == Planning::kKept) start_keeping_plans();
  connection.is_idle_ = false;
  add_unwanted("BEGIN READ ONLY");
  if (planning == Planning::kAfresh) {
    set(fmt::format("statement_timeout = {}", deadline.remaining().count() + 1));
  }
  // With this off, the server and the guard would disagree about where a string ends.
  if (parameter(handle_, "standard_conforming_strings") != "on")
    set("standard_conforming_strings = on");
  if (!parameter(handle_, "DateStyle").starts_with("ISO")) set("DateStyle = ISO");
  if (connection.session_owner_ == Connection::Owner::kThisConnection) return;
  for (const auto& [name, value] : kSettings) set(fmt::format("{} = {}", name, value));
}

// A pooler tells its clients a process number of its own.
void Transaction::claim_session() {
  std::string sql = fmt::format("SELECT pg_catalog.set_config('statement_timeout', '{}', false)",
                                kKeptPlanTimeoutMs);
  for (const auto& [name, value] : kSettings) {
    sql += fmt::format(", pg_catalog.set_config('{}', '{}', false)", name, value);
  }
  connection_.is_idle_ = false;
  add(fmt::format("{} WHERE pg_catalog.pg_backend_pid() OPERATOR(pg_catalog.=) {}", sql,
                  libpq().PQbackendPID(handle_)));
  if (libpq().PQpipelineSync(handle_) != 1) throw ConnectionLost();
  const bool is_own = next().size() == 1;
  finish();
  connection_.session_owner_ =
      is_own ? Connection::Owner::kThisConnection : Connection::Owner::kPooler;
}

void Transaction::start_keeping_plans() {
  if (connection_.session_owner_ == Connection::Owner::kUnknown) claim_session();
  if (connection_.session_owner_ == Connection::Owner::kPooler) {
    throw Error("No plan can be kept behind a pooler.");
  }
  if (std::exchange(connection_.has_failed_, false) ||
      connection_.prepared_.size() >= kMostPrepared) {
    connection_.prepared_.clear();
    add_unwanted("DEALLOCATE ALL");
  }
  planning_ = Planning::kKept;
}

void Transaction::expect(int was_sent, bool is_wanted) {
  if (was_sent != 1) throw ConnectionLost();
  is_wanted_.push_back(is_wanted);
}

// Returns its name.
const char* Transaction::prepare(const std::string& sql) {
  const char* name = "";
  if (planning_ == Planning::kKept) {
    const auto [known, is_new] = connection_.prepared_.try_emplace(sql);
    if (!is_new) return known->second.c_str();
    known->second = fmt::format("erp_bridge_{}", connection_.prepared_.size());
    name = known->second.c_str();
  }
  expect(libpq().PQsendPrepare(handle_, name, sql.c_str(), 0, nullptr), false);
  return name;
}

void Transaction::add_unwanted(const std::string& sql) {
  add(sql);
  is_wanted_.back() = false;
}

void Transaction::set(std::string_view assignment) {
  add_unwanted(fmt::format("SET LOCAL {}", assignment));
}

void Transaction::add(const std::string& sql, std::span<const Parameter> parameters) {
  std::vector<const char*> values;
  values.reserve(parameters.size());
  for (const auto& [type, text] : parameters) values.push_back(text ? text->c_str() : nullptr);
  expect(libpq().PQsendQueryPrepared(handle_, prepare(sql), static_cast<int>(values.size()),
                                     values.data(), nullptr, nullptr, 0),
         true);
}

void Transaction::add_description(const std::string& sql) {
  expect(libpq().PQsendDescribePrepared(handle_, prepare(sql)), true);
}

void Transaction::send() {
  add("ROLLBACK");
  if (libpq().PQpipelineSync(handle_) != 1) throw ConnectionLost();
}

void Transaction::throw_if_failed(const Rows& rows) {
  if (libpq().PQresultStatus(rows.handle()) != PGRES_FATAL_ERROR) return;
  const auto field = [&](char code) -> std::string {
    const char* value = libpq().PQresultErrorField(rows.handle(), code);
    return value != nullptr ? value : "";
  };
  if (field(PG_DIAG_SEVERITY_NONLOCALIZED) != "ERROR") throw ConnectionLost();
  deadline_.check(kAwaited);
  connection_.has_failed_ |= planning_ == Planning::kKept;
  finish();
  ServerError error(field(PG_DIAG_MESSAGE_PRIMARY));
  error.state = field(PG_DIAG_SQLSTATE);
  error.hint = field(PG_DIAG_MESSAGE_HINT);
  error.is_about_text = !field(PG_DIAG_STATEMENT_POSITION).empty();
  throw ServerError(std::move(error));
}

Rows Transaction::take_result() {
  Rows rows = connection_.link_.receive(deadline_);
  throw_if_failed(rows);
  connection_.link_.receive(deadline_);
  return rows;
}

void Transaction::skip_unwanted() {
  for (; !is_wanted_.front(); is_wanted_.pop_front()) take_result();
  is_wanted_.pop_front();
}

Rows Transaction::next() {
  skip_unwanted();
  return take_result();
}

void Transaction::stream(const std::function<void(const Rows&)>& take) {
  skip_unwanted();
  libpq().PQsetSingleRowMode(handle_);
  Link& link = connection_.link_;
  for (Rows rows = link.receive(deadline_); rows.handle() != nullptr;
       rows = link.receive(deadline_)) {
    throw_if_failed(rows);
    take(rows);
  }
}

void Transaction::finish() {
  for (;; send()) {
    while (libpq().PQresultStatus(connection_.link_.receive(deadline_).handle()) !=
           PGRES_PIPELINE_SYNC) {
      deadline_.check(kAwaited);
    }
    // After an error, the server has skipped the ROLLBACK too.
    if (libpq().PQtransactionStatus(handle_) == PQTRANS_IDLE) break;
    connection_.has_failed_ |= std::exchange(planning_, Planning::kAfresh) == Planning::kKept;
  }
  connection_.is_idle_ = true;
}

}  // namespace erp_bridge::sql::pg
