#include "bridge/config/load.h"

#include "tests/support/checks.h"
#include "tests/support/paths.h"

namespace erp_bridge {
namespace {

using test::has;

class Load : public testing::Test {
 protected:
  Settings settings() const { return load_configuration(sources).settings; }

  std::string complaint(const char* file, std::string_view text) const {
    folder.write(file, text);
    return test::message_of([&] { settings(); });
  }

  test::ScratchDir folder;
  SettingSources sources{folder.path()};
};

TEST_F(Load, EachLayerBeatsThoseBelowIt) {
  const auto rows_and_origin = [&] {
    Configuration loaded = load_configuration(sources);
    return std::to_string(loaded.settings.max_rows) + " " + loaded.origins["max_rows"];
  };
  EXPECT_EQ(rows_and_origin(), "500 ");
  const auto yaml = folder.write("erp-bridge.yaml", "# rows\nmax_rows: 1");
  EXPECT_EQ(rows_and_origin(), "1 " + yaml.string() + ":2");
  const auto dotenv = folder.write(".env", "MAX_ROWS=2");
  EXPECT_EQ(rows_and_origin(), "2 " + dotenv.string() + ":1");
  sources.environment["MAX_ROWS"] = "";
  EXPECT_EQ(settings().max_rows, 2);
  sources.environment["MAX_ROWS"] = "3";
  EXPECT_EQ(rows_and_origin(), "3 environment");
  sources.flags["max_rows"] = "4";
  EXPECT_EQ(rows_and_origin(), "4 command line");
}

TEST_F(Load, APathThatNeedsAShellIsRefusedWithTheFix) {
  EXPECT_TRUE(has(complaint(".env", "KB_DIR=$HOME/docs"), "none is expanded"));
  EXPECT_TRUE(has(complaint(".env", "KB_DIR='\"docs\"'"), "leave them out"));
  EXPECT_TRUE(has(complaint(".env", "KB_DIR=C:\\Users\\me"), "/mnt/c/"));
  const std::string database = folder.write("shop.db", "");
  EXPECT_TRUE(has(complaint(".env", "DATABASE_URL=sqlite://" + database), "sqlite:///" + database));
}

TEST_F(Load, ADatabaseLoginWithoutItsSchemeIsNoFileName) {
  const std::string message = complaint(".env", "DATABASE_URL=app:hunter2@db.example/shop");
  EXPECT_TRUE(has(message, "must start with postgresql://"));
  EXPECT_FALSE(has(message, "hunter2"));
}

TEST_F(Load, WarnsOfSettingsThatAreSilentlyPassedOver) {
  folder.write("erp-bridge.yml", "pii_masking: strict");
  folder.write(".env", "DEMO=true\nKB_DIR=docs");
  const std::vector<std::string> warnings = load_configuration(sources).warnings;
  ASSERT_EQ(warnings.size(), 2U);
  EXPECT_TRUE(has(warnings[0], "the name must be erp-bridge.yaml"));
  EXPECT_TRUE(has(warnings[1], ".env:1: DEMO is on"));
}

TEST_F(Load, ReadsUtf16ThatSaysSo) {
  std::string bytes = "\xFF\xFE";
  for (const char c : std::string_view("MAX_ROWS=7\r\n")) bytes += {c, '\0'};
  folder.write(".env", bytes);
  EXPECT_EQ(settings().max_rows, 7);
}

TEST_F(Load, DefaultsAreSafe) {
  sources.environment["XDG_DATA_HOME"] = "/data";
  const Settings loaded = settings();
  EXPECT_TRUE(loaded.readonly);
  EXPECT_EQ(loaded.pii_masking, privacy::Mode::kOn);
  EXPECT_EQ(loaded.backend_url->shown(), "http://localhost:8069");
  EXPECT_EQ(loaded.audit_log, "/data/erp-bridge/audit.jsonl");
  EXPECT_EQ(loaded.state_dir(), "/data/erp-bridge");
  sources.flags["demo"] = "true";
  EXPECT_EQ(settings().state_dir(), "/data/erp-bridge/demo");
}

TEST_F(Load, ANamedFileBringsItsOwnDotenvAndItsOwnFolder) {
  folder.write(".env", "MAX_ROWS=9");
  folder.write("site/bridge.yaml", "data_dir: ../state");
  folder.write("site/.env", "AUDIT_LOG=logs/audit.jsonl");
  sources.config_file = "site/bridge.yaml";
  sources.environment["BACKEND_CA_FILE"] = "ca.pem";
  const Settings loaded = settings();
  EXPECT_EQ(loaded.max_rows, 500);
  EXPECT_EQ(loaded.data_dir, folder / "state");
  EXPECT_EQ(loaded.audit_log, folder / "site/logs/audit.jsonl");
  EXPECT_EQ(loaded.backend_ca_file, folder / "ca.pem");
  sources.config_file = ".env";
  EXPECT_EQ(settings().max_rows, 9);
  folder.write("erp-bridge.yaml", "pii_masking: strict");
  EXPECT_EQ(settings().pii_masking, privacy::Mode::kStrict);
  EXPECT_EQ(settings().max_rows, 9);
  sources.config_file = "absent.yaml";
  EXPECT_TRUE(has(test::message_of([&] { settings(); }), "absent.yaml: No such file"));
}

TEST_F(Load, YamlValuesStayAsTheyAreWritten) {
  folder.write(
      "erp-bridge.yaml",
      "\xEF\xBB\xBF---\r\npii_masking: off\r\nbackend_password: 007.10\r\nbackend_database: no\r\n"
      "backend_company:\r\nMAX-ROWS: '7'\r\npii_columns:\r\n  - a.b\r\n  - c, d\r\n");
  const Settings loaded = settings();
  EXPECT_EQ(loaded.pii_masking, privacy::Mode::kOff);
  EXPECT_EQ(loaded.backend_password.reveal(), "007.10");
  EXPECT_EQ(loaded.backend_database, "no");
  EXPECT_EQ(loaded.backend_company, "");
  EXPECT_EQ(loaded.max_rows, 7);
  EXPECT_EQ(loaded.pii_columns, (std::vector<std::string>{"a.b", "c", "d"}));
}

TEST_F(Load, AFaultInYamlIsNamedWithItsFileAndLine) {
  for (const auto& [text, expected] : std::vector<std::pair<std::string, std::string>>{
           {"demo: true\nmax_row: 5", ":2: unknown setting 'max_row'. Did you mean 'max_rows'?"},
           {"\n\nmax_rows: lots", ":3: 'max_rows' must be an integer from 1"},
           {"pii_masking: false", ":1: 'pii_masking' must be one of on, strict, off"},
           {"request_timeout: 0", ":1: 'request_timeout' must be a number of seconds above 0"},
           {"max_rows: [1]", ":1: 'max_rows' takes one value"},
           {"max_rows: 1\nmax_rows: 2", ":2: 'max_rows' is given twice"},
           {"demo: true\nbackend:\n  url: x", ":2: "},
           {"backend_password: !abc", ":1: a value that starts with ! needs quotes"},
           {"backend_password: \"abc\npii_masking: strict\n", "a quote above is never closed"},
           {"# note\rmax_rows: lots\r", ":2: 'max_rows' must be"},
           {"demo: true\nmax_rows:\u00A05\npii_masking: on", "non-breaking space"},
           {"pii_columns: &a [*a]", "and this is more"},
           {"max_rows: 3\nbackend_password:hunter2", ":2: settings are written as `name: value`"},
           {"pii_columns: [a]\nPII_COLUMNS: [b]", ":2: 'PII_COLUMNS' is given twice"},
           {"pii_columns:\n  -city\n  -segment", "commas between them"},
           {"MAX_ROWS=5", ":1: settings are written as `name: value`"},
           {"demo: true\nbackend_url: a: b", ":2: this is not valid YAML"}}) {
    const std::string message = complaint("erp-bridge.yaml", text);
    EXPECT_TRUE(message.starts_with((folder / "erp-bridge.yaml").string())) << message;
    EXPECT_TRUE(has(message, expected));
  }
}

TEST_F(Load, AFaultInDotenvIsNamedWithItsFileAndLine) {
  EXPECT_TRUE(
      has(complaint(".env", "\nREADONLY=maybe"), ".env:2: 'READONLY' must be true or false"));
  EXPECT_TRUE(has(complaint(".env", "PII_COLUMNS=a;b"), "commas between them"));
  EXPECT_FALSE(has(complaint(".env", "BACKEND_URL=https://ann:hunter2@erp.example"), "hunter2"));
}

TEST_F(Load, ALineThatReplacesAnEarlierOneIsPointedOut) {
  folder.write(".env", "PII_COLUMNS=city\nPII_COLUMNS=segment");
  EXPECT_TRUE(has(load_configuration(sources).warnings.at(0), ".env:2: 'PII_COLUMNS' replaces"));
}

TEST_F(Load, OtherProgramsMayShareTheDotenvButATypoIsPointedOut) {
  folder.write(".env", "NODE_ENV=production\nPII_MASKNG=strict");
  const std::vector<std::string> warnings = load_configuration(sources).warnings;
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_TRUE(
      has(warnings[0],
          ".env:2: 'PII_MASKNG' is not a setting and is ignored. Did you mean 'PII_MASKING'?"));
}

}  // namespace
}  // namespace erp_bridge
