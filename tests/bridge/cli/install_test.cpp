#include "tests/support/bridge.h"
#include "tests/support/checks.h"

namespace erp_bridge::test {
namespace {

const Json kDemoArguments = {"--config", "/dev/null", "--demo", "--transport=stdio"};

class Install : public testing::Test {
 protected:
  Finished install(std::vector<std::string> arguments, Variables environment = {}) const {
    arguments.insert(arguments.begin(), "install");
    environment["HOME"] = home.path();
    return run({arguments, environment, site.path()});
  }

  Json entry() const { return Json::parse(contents_of(file))["mcpServers"]["erp-bridge"]; }
  ptrdiff_t files_beside() const {
    return std::distance(fs::directory_iterator(file.parent_path()), {});
  }

  ScratchDir home;
  ScratchDir site;
  fs::path file = home / ".cursor/mcp.json";
};

TEST_F(Install, EachClientGetsAnEntryThatWorksFromAnywhere) {
  site.write(".env", "DEMO=true\nBACKEND_PASSWORD=hunter2");
  for (const auto& [client, path] :
       Variables{{"claude-desktop", ".config/Claude/claude_desktop_config.json"},
                 {"Claude Code", ".claude.json"},
                 {"cursor", ".cursor/mcp.json"},
                 {"vs-code", ".config/Code/User/mcp.json"}}) {
    ASSERT_EQ(install({client, "--max-rows", "2", "--data-dir", "state"}).status, 0) << client;
    const std::string text = contents_of(home / path);
    EXPECT_FALSE(has(text, "hunter2"));
    const Json added =
        Json::parse(text)[client == "vs-code" ? "servers" : "mcpServers"]["erp-bridge"];
    EXPECT_EQ(added["command"], fs::canonical(program()).string());
    EXPECT_EQ(Bridge({}, added["args"]).call("search_products")["count"], 2);
  }
  EXPECT_EQ(json_lines_of(site / "state/audit.jsonl").size(), 4);
}

TEST_F(Install, KeepsTheRestOfTheFileAndABackup) {
  const std::string before = R"({"z": 1, "mcpServers": {"other": {"command": "é"},
                                 "erp-bridge": {"command": "old", "env": {"A": "b"}}}, "a": [1.5]})";
  const fs::path real = home.write("dotfiles/mcp.json", before);
  fs::permissions(real, fs::perms(0640));
  fs::create_directory(file.parent_path());
  fs::create_symlink(real, file);

  const std::string said = install({"cursor", "--demo"}).output;
  Json expected = Json::parse(before);
  expected["mcpServers"]["erp-bridge"].update(
      {{"command", fs::canonical(program())}, {"args", kDemoArguments}});
  EXPECT_EQ(Json::parse(contents_of(real)), expected);
  EXPECT_TRUE(contents_of(real).starts_with("{\n  \"z\""));
  EXPECT_TRUE(fs::is_symlink(file));
  EXPECT_EQ(fs::status(real).permissions(), fs::perms(0640));
  const size_t backup = said.find(real.string() + ".backup");
  EXPECT_EQ(contents_of(said.substr(backup, said.rfind('.') - backup)), before);
  EXPECT_TRUE(has(install({"cursor", "--demo"}).output, "has this entry already"));
}

TEST_F(Install, LeavesAFileThatItCannotParseAlone) {
  for (const std::string text :
       {"{\"mcpServers\": {", "// mine\n{}", "[]", R"({"mcpServers": 1})"}) {
    home.write(".cursor/mcp.json", text);
    const Finished finished = install({"cursor", "--demo"});
    EXPECT_NE(finished.status, 0);
    EXPECT_TRUE(has(finished.errors, "was left alone"));
    EXPECT_EQ(contents_of(file), text);
    EXPECT_EQ(files_beside(), 1);
  }
}

TEST_F(Install, SaysWhyItLeavesCommentsAndABrokenLinkAlone) {
  home.write(".cursor/mcp.json", "{ /* mine */ }");
  EXPECT_TRUE(has(install({"cursor", "--demo"}).errors, "has comments"));
  fs::remove(file);
  fs::create_symlink(home / "unmounted/mcp.json", file);
  EXPECT_TRUE(has(install({"cursor", "--demo"}).errors, "a file that is missing"));
  EXPECT_TRUE(fs::is_symlink(file));
}

TEST_F(Install, NothingIsLeftOfARemoteEntryOfTheSameName) {
  home.write(".cursor/mcp.json", R"({"mcpServers": {"erp-bridge":
      {"type": "http", "url": "https://erp.example/mcp", "headers": {"Authorization": "x"}}}})");
  install({"cursor", "--demo"});
  EXPECT_EQ(entry(), Json({{"command", fs::canonical(program())}, {"args", kDemoArguments}}));
}

TEST_F(Install, TheEntryIgnoresTheSettingsOfTheFolderThatItIsStartedIn) {
  install({"cursor", "--demo", "--data-dir", "state"});
  const ScratchDir project;
  project.write(".env", "DATABASE_URL=mysql://shop\nPII_MASKING=off");
  auto arguments = entry()["args"].get<std::vector<std::string>>();
  arguments.insert(arguments.end(), {"call", "get_partner", "partner_id=3"});
  EXPECT_TRUE(has(run({arguments, {}, project.path()}).output, "***@"));
}

TEST_F(Install, CopiesNoSecret) {
  const Finished refused =
      install({"cursor", "--database-url", "postgresql://ann:hunter2@db.example/shop"});
  EXPECT_TRUE(has(refused.errors, "put it in .env as DATABASE_URL"));
  EXPECT_TRUE(has(install({"cursor", "--backend-url", "https://erp.example/?key=hunter2"}).errors,
                  "put it in .env as BACKEND_URL"));
  EXPECT_FALSE(fs::exists(file));
  const Finished warned = install({"cursor", "--demo"}, {{"BACKEND_API_KEY", "hunter2"}});
  EXPECT_TRUE(has(warned.errors, "BACKEND_API_KEY is set in this shell"));
  EXPECT_EQ(entry()["args"], kDemoArguments);
}

TEST_F(Install, PrintShowsOurEntryAloneAndWritesNothing) {
  home.write(".cursor/mcp.json", R"({"mcpServers": {"other": {"env": {"KEY": "hunter2"}}}})");
  const Json shown = Json::parse(install({"cursor", "--demo", "--print", "--name", "try"}).output);
  EXPECT_EQ(shown["mcpServers"].size(), 1);
  EXPECT_EQ(shown["mcpServers"]["try"]["args"], kDemoArguments);
  EXPECT_EQ(files_beside(), 1);
  EXPECT_TRUE(has(install({"emacs"}).errors, "claude-desktop, claude-code, cursor, vscode"));
}

}  // namespace
}  // namespace erp_bridge::test
