#include "tests/backends/erp/mirrored.h"

#include <sqlite3.h>

#include "backends/common/text.h"
#include "backends/erp/json_rpc_backend.h"
#include "backends/erp/mirror/schema.h"

namespace erp_bridge::test {

std::string select(const erp::Snapshot& snapshot, const std::string& sql) {
  sqlite::Database database = snapshot.open();
  std::vector<std::string> rows;
  for (sqlite::Statement row = database.prepare(sql); row.step();) {
    std::vector<std::string> cells;
    cells.reserve(sqlite3_column_count(row.handle()));
    for (int column = 0; column < sqlite3_column_count(row.handle()); ++column) {
      cells.push_back(row.optional_text(column).value_or("NULL"));
    }
    rows.push_back(join(cells, "|"));
  }
  return join(rows, "; ");
}

std::string dump(const erp::Snapshot& snapshot) {
  std::string all;
  for (const erp::MirrorTable& table : erp::mirror_tables()) {
    all += select(snapshot, fmt::format("SELECT * FROM {} ORDER BY 1, 2", table.name)) + '\n';
  }
  return all;
}

Mirrored::Mirrored(std::shared_ptr<erp::Backend> source, erp::Text time_zone)
    : backend(std::move(source)),
      options{.folder = folder.path(),
              .connection = {.time_zone = std::move(time_zone)},
              .max_age = {},
              .timeout = {120}} {}

Mirrored::Mirrored(const erp::Connection& connection, erp::Text time_zone)
    : Mirrored(std::make_shared<erp::JsonRpcBackend>(connection), std::move(time_zone)) {}

int64_t Mirrored::expect_refresh_to_equal_a_full_sync() {
  const int64_t rows = mirror.sync(false, {});
  EXPECT_EQ(dump(*mirror.current()), dump(Mirrored(backend, options.connection.time_zone).fresh()));
  return rows;
}

}  // namespace erp_bridge::test
