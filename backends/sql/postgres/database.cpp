#include "backends/sql/postgres/database.h"

#include "backends/common/sqlite.h"
#include "backends/common/text.h"
#include "backends/sql/pool.h"
#include "backends/sql/postgres/fetch.h"
#include "backends/sql/refusals.h"

namespace erp_bridge::sql {
namespace pg {
namespace {

constexpr size_t kMostConnections = 16;

[[noreturn]] void explain(const ServerError& error) {
  constexpr size_t kLongestMessage = 300;
  if (error.is_about_text) {
    throw Refusal("PostgreSQL cannot run this: {}. {}", excerpt(error.what(), kLongestMessage),
                  error.hint.empty() ? "Correct the query and try again." : error.hint);
  }
  const std::string message = fmt::format("The query failed while it ran: {} (SQLSTATE {}).",
                                          without_values(error.what()), error.state);
  if (error.state.starts_with("2") || error.state.starts_with("4") ||
      error.state.starts_with("0A")) {
    throw Refusal("{} Check the query and the values that it works on.", message);
  }
  throw Error("{}", message);
}

// From `column "x" does not exist` or `column t.x does not exist`.
std::optional<std::string> missing_column(const ServerError& error) {
  constexpr std::string_view kStart = "column ";
  const std::string_view message = error.what();
  const size_t end = message.find(" does not exist");
  if (error.state != "42703" || !message.starts_with(kStart) || end == std::string_view::npos)
    return std::nullopt;
  return replace_all(message.substr(kStart.size(), end - kStart.size()), "\"", "");
}

std::string least_privilege_role(Session& session, const Access& access,
                                 std::string_view database) {
  using sqlite::quote_name;
  std::map<std::string, std::vector<std::string>> by_schema;
  for (const TableEntry& table : session.list()) {
    if (denial_of(table, access).empty()) by_schema[table.schema].push_back(qualified(table));
  }
  std::string sql = fmt::format(
      "CREATE ROLE erp_bridge LOGIN PASSWORD 'choose one';\n"
      "ALTER ROLE erp_bridge SET default_transaction_read_only = on;\n"
      "GRANT CONNECT ON DATABASE {} TO erp_bridge;",
      quote_name(database));
  for (const auto& [schema, tables] : by_schema) {
    sql += fmt::format(
        "\nGRANT USAGE ON SCHEMA {} TO erp_bridge;\nGRANT SELECT ON\n  {}\nTO erp_bridge;",
        quote_name(schema), join(tables, ",\n  "));
  }
  return sql;
}

class PostgresDatabase final : public Database {
 public:
  explicit PostgresDatabase(DatabaseUrl url) : url_(std::move(url)) {}

  Dialect dialect() const override { return Dialect::kPostgres; }

  Result run_tokens(Tokens select, const Query& query, Planning planning, const Access& access,
                    const Deadline& deadline) override {
    const auto placeholders =
        std::ranges::count_if(select, [](const Token& each) { return each.is('$'); });
    if (placeholders != std::ssize(query.parameters)) throw has_parameters();
    Result result;
    in_session(deadline, [&](Session& session) {
      Exposer exposer(session, access);
      const GuardedQuery guarded = guard(select, planning, session, exposer);
      try {
        result = fetch(guarded, query, planning, session, exposer);
      } catch (const ServerError& error) {
        if (const auto name = missing_column(error)) throw unknown_column(*name, exposer);
        throw;
      }
    });
    return result;
  }

  void inspect(const Deadline& deadline, const std::function<void(Schema&)>& work) override {
    in_session(deadline, work);
  }

  std::vector<Finding> check(const Access& access, const Deadline& deadline) override {
    std::vector<Finding> findings;
    in_session(deadline, [&](Session& session) {
      Transaction transaction = session.begin();
      transaction.add(
          "SELECT current_setting('server_version'), current_database(), current_user, "
          "current_setting('is_superuser') = 'on'");
      transaction.send();
      const Rows server = transaction.next();
      transaction.finish();
      findings = {
          {Finding::Level::kOk,
           fmt::format("PostgreSQL {}, database {}, as {}. Every query runs read-only.",
                       server.text(0, 0), server.text(0, 1), server.text(0, 2))},
          {server.flag(0, 3) ? Finding::Level::kWarning : Finding::Level::kNote,
           fmt::format(
               "{}For a login that can do no more than it needs, run this as an administrator:\n{}",
               server.flag(0, 3) ? "This login is a superuser. " : "",
               least_privilege_role(session, access, server.text(0, 1)))}};
    });
    return findings;
  }

 private:
  void in_session(const Deadline& deadline, const auto& work) {
    constexpr int kMostChanges = 3;
    Pool<Connection>::Lease lease(pool_, deadline);
    for (int changes = 0;;) {
      const bool is_new = !lease.connection;
      if (is_new) lease.connection = std::make_unique<Connection>(url_, deadline);
      try {
        Session session(catalog_, *lease.connection, deadline);
        return work(session);
      } catch (const ConnectionLost&) {
        // One that was idle may have been closed long ago, by a restart or a firewall.
        if (is_new) throw;
        lease.connection.reset();
      } catch (const SchemaChanged&) {
        catalog_.note_change();
        if (++changes == kMostChanges) throw;
      } catch (const ServerError& error) {
        explain(error);
      }
    }
  }

  DatabaseUrl url_;
  Catalog catalog_;
  Pool<Connection> pool_{{kMostConnections, kMostConnections}};
};

}  // namespace
}  // namespace pg

std::unique_ptr<Database> open_postgres(DatabaseUrl url) {
  return std::make_unique<pg::PostgresDatabase>(std::move(url));
}

}  // namespace erp_bridge::sql
