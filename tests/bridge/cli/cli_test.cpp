#include "backends/common/text.h"
#include "bridge/cli/render.h"
#include "bridge/version.h"
#include "tests/support/bridge.h"
#include "tests/support/checks.h"
#include "tests/support/fake_server.h"

namespace erp_bridge::test {
namespace {

TEST(Call, PrintsATableOrJsonAndIsAudited) {
  const ScratchDir folder;
  const Variables settings = {{"DATA_DIR", folder.path()}};
  const Finished table =
      run({{"--demo", "call", "search_products", "query=cup", "limit=1"}, settings});
  EXPECT_EQ(table.output,
            "id  sku      name     category  price  currency  unit\n"
            "--  -------  -------  --------  -----  --------  -----\n"
            "31  SUP-LID  Cup Lid  Supplies  0.031  EUR       piece\n"
            "\n"
            "total        3\n"
            "count        1\n"
            "next_offset  1\n");
  const Finished json =
      run({{"call", "get_partner", "--json", "partner_id=3", "--demo"}, settings});
  EXPECT_EQ(Json::parse(json.output)["name"], "Brasserie Trois Hérons");
  EXPECT_EQ(pluck(json_lines_of(folder / "audit.jsonl"), "demo"), Json({true, true}));
}

TEST(Call, WithNoToolListsThem) {
  EXPECT_TRUE(has(run({{"--demo", "call"}}).output, "get_partner partner_id=…\n"));
}

TEST(Call, AFailureGoesToStderrWithAStatus) {
  for (const auto& [argument, expected] : std::vector<std::pair<std::string, std::string>>{
           {"state=open", "'state' must be one of draft, posted, paid, cancelled"},
           {"partner=3", "Did you mean 'partner_id'?"},
           {"date_to=2020-01-01", "'date_from' is after 'date_to'"},
           {"date_from=2021-01-01", "given twice"},
           {"overdue", "name=value"}}) {
    const Finished finished =
        run({{"--demo", "call", "list_invoices", "date_from=2021-01-01", argument}});
    EXPECT_GT(finished.status, 0);
    EXPECT_EQ(finished.output, "");
    EXPECT_TRUE(has(finished.errors, expected));
  }
}

TEST(Render, AlignsWideCharactersAndKeepsControlCodesOffTheTerminal) {
  EXPECT_EQ(
      cli::render_result(
          R"({"rows":[{"name":"山田","sum":1.50},{"name":"a\u001b[2J","note":"b","sum":10}]})"),
      "name   note  sum\n"
      "-----  ----  ----\n"
      "山田         1.50\n"
      "a [2J  b       10\n");
}

TEST(Render, ShowsTheLinesOfAPreview) {
  EXPECT_TRUE(has(cli::render_result(R"({"preview":{"total":4,"lines":[{"sku":"TEA","sum":4}]}})"),
                  "sku  sum\n---  ---\nTEA    4\n"));
}

TEST(Doctor, ShowsEachSettingsOriginButNoSecret) {
  const ScratchDir folder;
  folder.write(".env", "DEMO=yes\nBACKEND_PASSWORD='hunter2 #$'\nPII_REVEAL=phone");
  const Finished finished = run({{"doctor", "--max-rows", "7"}, {}, folder.path()});
  std::string report = finished.output;
  while (has(report, "  ")) report = replace_all(report, "  ", " ");
  EXPECT_EQ(finished.status, 0);
  EXPECT_TRUE(has(report, "BACKEND_PASSWORD [hidden] " + (folder / ".env:2").string()));
  EXPECT_TRUE(has(report, "MAX_ROWS 7 command line"));
  EXPECT_TRUE(has(report, "erp_partners.email is masked: class email"));
  EXPECT_TRUE(has(report, "erp_partners.phone is shown: class phone, named in PII_REVEAL"));
  EXPECT_FALSE(has(report, "hunter2"));
}

TEST(Doctor, PointsOutARuleThatProtectsNothing) {
  const std::string report = run({{"--demo", "doctor", "--pii-columns",
                                   "order.total,Orders.Total,city,pay,erp_orders.reference,tasks."
                                   "assignee,TradeFairLeads.Country"}})
                                 .output;
  const size_t warning = report.find("PII_COLUMNS has 'order.total'");
  EXPECT_NE(warning, std::string::npos) << report;
  EXPECT_EQ(report.find("PII_COLUMNS has"), warning) << report;
  EXPECT_EQ(report.rfind("PII_COLUMNS has"), warning) << report;
  EXPECT_TRUE(
      has(run({{"--demo", "doctor", "--pii-reveal", "emial"}}).output, "PII_REVEAL has 'emial'"));
}

TEST(Doctor, FailsWithTheFixWhenASourceIsDown) {
  const DeadPort dead;
  const Finished finished = run({{"--backend-url", dead.url(), "doctor"}});
  EXPECT_EQ(finished.status, 1);
  EXPECT_TRUE(has(finished.output, "PROBLEM  Cannot connect to the ERP at " + dead.url()));
}

TEST(Flags, SwitchesTakeAValueAndSecretsHaveNone) {
  const auto readonly = [](const char* flag) {
    const std::string report = run({{"--demo", flag, "doctor"}}).output;
    return std::string(trim(report.substr(report.find("READONLY") + 8))).substr(0, 4);
  };
  EXPECT_EQ(readonly("--allow-write"), "fals");
  EXPECT_EQ(readonly("--readonly=false"), "fals");
  EXPECT_EQ(readonly("--readonly"), "true");
  const Finished secret = run({{"--demo", "--backend-password", "hunter2"}});
  EXPECT_EQ(secret.status, 2);
  EXPECT_TRUE(has(secret.errors, "set BACKEND_PASSWORD"));
  EXPECT_FALSE(has(secret.errors, "hunter2"));
  EXPECT_EQ(run({{"--version"}}).output, fmt::format("erp-bridge {}\n", kVersion));
}

TEST(Flags, AMistakeIsAnsweredWithWhatWasMeant) {
  for (const auto& [arguments, expected] :
       std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"--demo", "docter"}, "Did you mean 'doctor'?"},
           {{"--demo", "list_invoices"}, "`call TOOL`"},
           {{"--demo", "--max_rows", "5", "doctor"}, "Did you mean '--max-rows'?"},
           {{"--demo", "--readonly", "false", "doctor"}, "--readonly=false"},
           {{"--demo", "--backend-pasword=hunter2"}, "set BACKEND_PASSWORD"},
           {{"--demo", "call", "list_invoices", "--limit", "2"}, "name=value"},
           {{"--demo", "call", "search_products", "query=paper", "cups"}, "needs quotes"}}) {
    const Finished finished = run({arguments});
    EXPECT_EQ(finished.status, 2);
    EXPECT_TRUE(has(finished.errors, expected));
    EXPECT_FALSE(has(finished.errors, "hunter2"));
  }
}

TEST(Flags, AListThatIsGivenTwiceHoldsBoth) {
  const Finished finished =
      run({{"--demo", "--pii-columns", "city", "--pii-columns", "name,country", "call",
            "get_partner", "partner_id=3", "--json"}});
  const Json partner = Json::parse(finished.output);
  EXPECT_EQ(partner["city"], "***");
  EXPECT_EQ(partner["name"], "B***");
}

TEST(Call, DescribesAToolWithoutCallingIt) {
  const std::string help = run({{"--demo", "call", "list_invoices", "--help"}}).output;
  EXPECT_TRUE(has(help, "One of draft, posted, paid, cancelled."));
  EXPECT_TRUE(has(help, "Default: 50."));
  EXPECT_TRUE(has(run({{"--demo", "call", "--help"}}).output, "name=value"));
}

TEST(Reference, TheGeneratedFilesAreCurrent) {
  for (const auto& [page, file] : Variables{{"tools", "docs/tools.md"},
                                            {"settings", "docs/settings.md"},
                                            {"env", "config/.env.example"},
                                            {"yaml", "config/erp-bridge.yaml"}}) {
    EXPECT_TRUE(run({{"reference", page}}).output == contents_of(project_dir() / file))
        << file << " is stale; run scripts/generate-reference.sh";
  }
}

TEST(Reference, TheTemplatesLoadWithEveryLineSwitchedOn) {
  const ScratchDir folder;
  for (const auto& [page, file] : Variables{{"env", ".env"}, {"yaml", "erp-bridge.yaml"}}) {
    folder.write(file, replace_all(replace_all(run({{"reference", page}}).output, "\n#", "\n"),
                                   "\n ", "\n# "));
  }
  const Finished finished = run({{"--demo", "call"}, {}, folder.path()});
  EXPECT_EQ(finished.errors, "");
  EXPECT_EQ(finished.status, 0);
}

}  // namespace
}  // namespace erp_bridge::test
