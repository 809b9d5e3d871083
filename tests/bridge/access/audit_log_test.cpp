#include "bridge/access/audit_log.h"

#include <sys/resource.h>

#include <list>

#include "bridge/access/audit_line.h"
#include "tests/support/bridge.h"
#include "tests/support/checks.h"

namespace erp_bridge {
namespace {

namespace fs = std::filesystem;

Json logged(const Json& arguments, std::string_view reason = "") {
  return Json::parse(audit_line({"ann", "find", JsonView(arguments), CallStatus::kOk, 2,
                                 std::chrono::microseconds(1050), reason},
                                {.secrets = {Secret("s3cret-key")}}));
}

TEST(AuditLine, HasTheDocumentedKeys) {
  Json line = logged({{"limit", 5}});
  EXPECT_EQ(line["time"].get<std::string>().size(), std::string("2027-01-31T09:30:00.250Z").size());
  line.erase("time");
  EXPECT_EQ(line, R"({"user": "ann", "tool": "find", "arguments": {"limit": 5}, "status": "ok",
                      "rows": 2, "duration_ms": 1.05})"_json);
}

TEST(AuditLine, HoldsNoSecretOrContactDetail) {
  const Json line =
      logged(R"({"query": "mail maria@example.com s3cret-key", "bo@b.example": 4111111111111111,
      "Password": ["x"], "phone": 32255501, "address": {"line": "1 Main St"}})"_json,
             "not \"maria@example.com\"");
  EXPECT_EQ(line["arguments"],
            R"({"query": "mail m***@example.com [hidden]", "b***@b.example": "***",
      "Password": "[hidden]", "phone": "***01", "address": {"line": "***"}})"_json);
  EXPECT_EQ(line["reason"], "not \"m***@example.com\"");
}

Json logged_sql(const std::string& sql, CallStatus status, std::string_view reason = "") {
  const Json arguments = {{"sql", sql}};
  return Json::parse(
      audit_line({.arguments = JsonView(arguments), .status = status, .reason = reason}, {}));
}

TEST(AuditLine, BlanksTheLiteralsOfRefusedSql) {
  for (const auto& [sql, kept] : std::initializer_list<std::pair<std::string, std::string>>{
           {"alter role x password 'hunter2'", "alter role x password '***'"},
           {"select 1 where a = $q$hunter2$q$", "select 1 where a = $q$***$q$"},
           {R"(select "a" where b = "hunter2" or pin = 7391 limit 5)",
            R"(select "a" where b = "***" or pin = *** limit 5)"},
           {R"(select E'a\'hunter2')", "select E'***"},
           {"select ('hunter2", "select ('***"}}) {
    EXPECT_EQ(logged_sql(sql, CallStatus::kRejected)["arguments"]["sql"], kept);
  }
  EXPECT_EQ(logged_sql("select 'hunter2'::int", CallStatus::kError, R"(bad: "hunter2")")["reason"],
            R"(bad: "***")");
}

TEST(AuditLine, BlanksTheLiteralsOfSqlThatRanOnlyIfItNamesAProtectedColumn) {
  const auto kept = [](const std::string& sql) {
    return logged_sql(sql, CallStatus::kOk)["arguments"]["sql"];
  };
  EXPECT_EQ(kept("select 1 from t where t.last_name = 'Okafor' and birth_date = '1988-11-12'"),
            "select 1 from t where t.last_name = '***' and birth_date = '***'");
  EXPECT_EQ(kept("select 1 from employees where \"name\" = 'Okafor'"),
            "select 1 from employees where \"name\" = '***'");
  const std::string ordinary = "select name from products where status = 'paid' and id = 12345";
  EXPECT_EQ(kept(ordinary), ordinary);
}

TEST(AuditLine, LooksInsideArgumentsThatCameAsText) {
  EXPECT_EQ(logged(R"({"password": "zzz"})")["arguments"], R"({"password": "[hidden]"})"_json);
}

TEST(AuditLine, IsBoundedWhateverTheArguments) {
  EXPECT_LT(
      logged({{"text", std::string(1 << 20, 'x')}, {"list", Json(50'000, "word")}}).dump().size(),
      64 << 10);
}

TEST(AuditLog, IsPrivateAndStartsAgainWhenMovedAway) {
  const test::ScratchDir folder;
  const fs::path file = folder / "new/audit.jsonl";
  AuditLog log({file});
  log.record({.tool = "first"});
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(fs::status(file.parent_path()).permissions(), fs::perms::owner_all);
  fs::rename(file, folder / "old.jsonl");
  log.record({.tool = "second"});
  EXPECT_EQ(test::pluck(test::json_lines_of(file), "tool"), Json::array({"second"}));
}

TEST(AuditLog, AFullDiskLeavesNoHalfLine) {
  const test::ScratchDir folder;
  const fs::path file = folder / "audit.jsonl";
  test::Bridge bridge(test::Variables{{"DEMO", "true"}, {"AUDIT_LOG", file}});
  bridge.call("search_products");
  const auto limit_files_to = [&](rlim_t bytes) {
    const rlimit limit{bytes, RLIM_INFINITY};
    ASSERT_EQ(::prlimit(bridge.process().id(), RLIMIT_FSIZE, &limit, nullptr), 0);
  };
  limit_files_to(fs::file_size(file) + 20);
  EXPECT_TRUE(test::has(bridge.error_of("list_invoices"), "cannot be written"));
  limit_files_to(RLIM_INFINITY);
  bridge.call("get_partner", {{"partner_id", 1}});
  EXPECT_EQ(test::pluck(test::json_lines_of(file), "tool"),
            Json::array({"search_products", "get_partner"}));
}

TEST(AuditLog, SeveralProcessesShareOneFile) {
  const test::ScratchDir folder;
  const test::Variables settings = {{"DEMO", "true"}, {"AUDIT_LOG", folder / "audit.jsonl"}};
  std::list<test::Bridge> bridges;
  for (int i = 0; i < 3; ++i) bridges.emplace_back(settings);
  for (int i = 0; i < 50; ++i) {
    for (test::Bridge& bridge : bridges)
      bridge.start("get_partner", {{"partner_id", std::string(9000, 'x')}});
  }
  for (test::Bridge& bridge : bridges) bridge.process().finish();
  EXPECT_EQ(test::pluck(test::json_lines_of(folder / "audit.jsonl"), "user"),
            Json(150, "local-stdio"));
}

}  // namespace
}  // namespace erp_bridge
