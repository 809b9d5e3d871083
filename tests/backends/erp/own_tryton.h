#pragma once

#include <spawn.h>
#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "backends/common/http_client.h"
#include "backends/common/sqlite.h"
#include "tests/support/checks.h"
#include "tests/support/fake_server.h"
#include "tests/support/paths.h"

namespace erp_bridge::test {

inline pid_t spawn(std::vector<std::string> command) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& each) { return each.data(); });
  pid_t id = 0;
  if (posix_spawn(&id, arguments[0], nullptr, nullptr, arguments.data(), environ) != 0) {
    throw std::runtime_error("cannot start " + command[0]);
  }
  return id;
}

// One that a test may change.
class OwnTryton {
 public:
  OwnTryton() {
    for (int tries = 0;; ++tries) {
      try {
        HttpClient({url()}).send({"GET", "/"}, Deadline({60}));
        return;
      } catch (const Error&) {
        if (tries == 1000) throw;
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
      }
    }
  }
  ~OwnTryton() {
    ::kill(server_, SIGKILL);
    ::waitpid(server_, nullptr, 0);
  }

  std::string url() const { return "http://127.0.0.1:" + port_; }

  // All but one party, so that a refresh does not read the seed again for being recent.
  void age_records() const {
    sqlite::Database database((folder_ / "erp.sqlite").string(), SQLITE_OPEN_READWRITE);
    std::string sql = "PRAGMA busy_timeout = 30000; BEGIN IMMEDIATE;";
    for (auto tables =
             database.prepare("SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c "
                              "WHERE t.type = 'table' AND c.name = 'write_date'");
         tables.step();) {
      sql += fmt::format("UPDATE {} SET create_date = '2020-01-01 00:00:00', write_date = NULL;",
                         sqlite::quote_name(tables.text(0)));
    }
    database.execute(sql + "UPDATE party_party SET write_date = datetime() WHERE id = 9; COMMIT");
  }

  void run(const char* script) const {
    int status = 1;
    ::waitpid(spawn({"/usr/bin/python3", scripts_ / script, folder_ / "trytond.conf", "erp"}),
              &status, 0);
    ASSERT_EQ(status, 0);
  }

 private:
  fs::path scripts_ = project_dir() / "tests/services/tryton";
  ScratchDir folder_;
  std::string port_ = std::to_string(DeadPort().port());
  pid_t server_ = spawn({"/bin/sh", "-c", R"(exec "$0" "$1" "$2" >"$1/log" 2>&1)",
                         scripts_ / "start.sh", folder_.path(), port_});
};

}  // namespace erp_bridge::test
