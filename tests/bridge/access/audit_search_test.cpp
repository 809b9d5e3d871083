#include "bridge/access/audit_search.h"

#include <thread>

#include "bridge/access/audit_log.h"
#include "tests/support/bridge.h"
#include "tests/support/checks.h"

namespace erp_bridge {
namespace {

namespace fs = std::filesystem;
using test::has;

TEST(AuditLog, RotatesUnderSeveralWritersWithoutLosingALine) {
  const test::ScratchDir folder;
  const fs::path file = folder / "audit.jsonl";
  {
    std::vector<std::jthread> writers;
    for (const std::string user : {"a", "b", "c", "d"}) {
      writers.emplace_back([=] {
        AuditLog log({.path = file, .rotate_bytes = 5000});
        for (size_t i = 0; i < 500; ++i) log.record({.user = user, .rows = i});
      });
    }
  }
  EXPECT_GT(std::distance(fs::directory_iterator(folder.path()), {}), 2);
  std::map<std::string, int> expected = {{"a", 500}, {"b", 500}, {"c", 500}, {"d", 500}};
  const size_t damaged = search_audit_log(file, {}, [&](std::string_view text) {
    const Json line = Json::parse(text);
    EXPECT_EQ(line["rows"], --expected.at(line["user"]));
    return true;
  });
  EXPECT_EQ(damaged, 0);
  for (const auto& [user, unseen] : expected) EXPECT_EQ(unseen, 0) << user;
}

TEST(AuditSearch, ReadsLinesAcrossItsBlocks) {
  const test::ScratchDir folder;
  AuditLog log({folder / "audit.jsonl"});
  size_t lines = 0;
  for (; lines < 300; ++lines) log.record({.rows = lines, .reason = std::string(9000, ' ')});
  search_audit_log(folder / "audit.jsonl", {},
                   [&](std::string_view line) { return Json::parse(line)["rows"] == --lines; });
  EXPECT_EQ(lines, 0);
}

TEST(AuditSearch, TakesDatesTimesAndAges) {
  const auto now = std::chrono::system_clock::from_time_t(86400 * 10);
  EXPECT_EQ(audit_time("2027-01-31 09:30z"), "2027-01-31T09:30");
  EXPECT_EQ(audit_time("90m", now), "1970-01-10T22:30:00");
  EXPECT_EQ(audit_time("7d", now), "1970-01-04T00:00:00");
  for (const char* text : {"today", "2027-02-30", "31.01.2027", "2027-01-31T09:30+01:00", "7"}) {
    EXPECT_TRUE(has(test::message_of([&] { audit_time(text); }), "is not a time"));
  }
}

TEST(AuditCommand, FiltersAcrossRotatedFiles) {
  const test::ScratchDir folder;
  const auto line = [](int day, const char* user, const char* tool, const char* status) {
    return fmt::format(
        R"({{"time":"2027-01-0{0}T09:00:00.000Z","user":"{1}","tool":"{2}",)"
        R"("arguments":{{"user":"ann"}},"status":"{3}","rows":{0},"reason":"\u001b[2J"}})"
        "\n",
        day, user, tool, status);
  };
  folder.write("audit.jsonl.2027-01-02T100000.000Z",
               line(1, "ann", "find", "ok") + line(2, "bob", "find", "rejected"));
  folder.write("audit.jsonl",
               line(3, "ann", "list", "error") + "{\"time\n" + line(4, "ann", "find", "ok"));
  const auto audit = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "audit");
    return test::run({arguments, {{"DEMO", "true"}, {"DATA_DIR", folder.path()}}});
  };
  const auto days = [&](std::vector<std::string> arguments) {
    arguments.emplace_back("--json");
    const std::string output = audit(arguments).output;
    return test::pluck(test::json_lines_of(folder.write("output", output)), "rows").dump();
  };
  EXPECT_EQ(days({}), "[1,2,3,4]");
  EXPECT_EQ(days({"--user", "ann"}), "[1,3,4]");
  EXPECT_EQ(days({"--user", "ann", "--tool", "find"}), "[1,4]");
  EXPECT_EQ(days({"--status", "rejected"}), "[2]");
  EXPECT_EQ(days({"--since", "2027-01-02", "--until", "2027-01-03"}), "[2,3]");
  EXPECT_EQ(days({"--since", "2027-01-03T09:01"}), "[4]");

  const test::Finished table = audit({"--limit", "3"});
  EXPECT_TRUE(has(table.output, "2027-01-02T09:00:00.000Z  bob"));
  EXPECT_FALSE(has(table.output, "\x1b") || has(table.output, "2027-01-01"));
  EXPECT_TRUE(has(table.errors, "newest 3") && has(table.errors, "Damaged lines passed over: 1"));
  EXPECT_TRUE(has(audit({"--audit-log", folder / "elsewhere.jsonl"}).errors, "There is no"));
}

}  // namespace
}  // namespace erp_bridge
