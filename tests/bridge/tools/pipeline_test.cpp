#include "bridge/tools/pipeline.h"

#include "bridge/tools/make_tool.h"
#include "tests/support/bridge.h"
#include "tests/support/checks.h"

namespace erp_bridge {
namespace {

using Kind = mcp::ToolResult::Kind;
using test::has;

struct Args {
  int64_t rows = 1;
  int64_t width = 1;
  std::optional<std::string> trouble;

  static void fields(auto&& field) {
    field("rows", &Args::rows, "", {.defaulted = true});
    field("width", &Args::width, "", {.defaulted = true});
    field("trouble", &Args::trouble, "");
  }
};

struct Words {
  Page<std::string> words;
  static void fields(auto&& field) { field("words", &Words::words, ""); }
};

struct Word {
  std::string word;
  static void fields(auto&& field) { field("word", &Word::word, ""); }
};

Words list_words(int& calls, const Context& context, const Args& args) {
  ++calls;
  if (args.trouble == "refusal") throw Refusal("Not that.");
  if (args.trouble == "error") throw Error("It is down.");
  if (args.trouble == "bug") throw std::out_of_range("row 3 of /private/path");
  const int64_t rows = context.page_size(args.rows);
  return {{std::vector(rows, std::string(args.width, 'x')), 10, rows < args.rows}};
}

Word one_word(int& /*calls*/, const Context& /*context*/, const Args& args) {
  return {std::string(args.width, 'x')};
}

class PipelineTest : public testing::Test {
 protected:
  Pipeline pipeline() const {
    return {{{.tools = {make_tool({.name = "list"}, calls, list_words),
                        make_tool({.name = "one"}, calls, one_word),
                        make_tool({.name = "write", .effect = Effect::kWritesErp}, calls,
                                  list_words)}}},
            options};
  }

  mcp::ToolResult call(std::string_view tool, const Json& arguments = Json::object()) const {
    return pipeline().call_tool({"ann"}, tool, JsonView(arguments), {});
  }

  Json logged(const std::string& key) const {
    return test::pluck(test::json_lines_of(options.audit.path), key);
  }

  test::ScratchDir folder;
  std::shared_ptr<int> calls = std::make_shared<int>();
  PipelineOptions options{.limits = {.max_rows = 100, .max_bytes = 300},
                          .audit = {folder / "audit.jsonl"}};
};

TEST_F(PipelineTest, WriteToolsAreNotRegisteredWhileReadOnly) {
  EXPECT_EQ(pipeline().list_tools({}).size(), 2);
  EXPECT_EQ(call("write").kind, Kind::kUnknownTool);
  EXPECT_EQ(*calls, 0);
  options.read_only = false;
  EXPECT_FALSE(pipeline().list_tools({}).at(2).annotations.read_only);
  EXPECT_EQ(call("write").kind, Kind::kSuccess);
}

TEST_F(PipelineTest, EveryCallIsRecordedWithItsOutcome) {
  call("list", {{"rows", 3}});
  call("list", {{"rows", "many"}});
  call("list", {{"trouble", "refusal"}});
  call("list", {{"trouble", "error"}});
  EXPECT_FALSE(has(call("list", {{"trouble", "bug"}}).text, "/private/path"));
  EXPECT_TRUE(has(call("lsit").text, "Did you mean 'list'?"));
  EXPECT_EQ(logged("status"), Json({"ok", "rejected", "rejected", "error", "error", "rejected"}));
  EXPECT_EQ(logged("rows"), Json({3, 0, 0, 0, 0, 0}));
  EXPECT_EQ(logged("reason")[3], "It is down.");
  EXPECT_EQ(logged("user")[0], "ann");
  EXPECT_FALSE(has(test::contents_of(options.audit.path), "\"x\""));
}

TEST_F(PipelineTest, ACallThatCannotBeRecordedGetsAnErrorAndNoData) {
  options.audit.path = "/dev/full";
  const mcp::ToolResult result = call("list");
  EXPECT_EQ(result.kind, Kind::kFailure);
  EXPECT_TRUE(has(result.text, "No space left on device"));
}

TEST_F(PipelineTest, NothingIsChangedWhenTheLogCannotTakeALine) {
  options.read_only = false;
  for (const auto& log : {folder.write("file", "") / "audit.jsonl", test::fs::path("/dev/full")}) {
    options.audit.path = log;
    EXPECT_TRUE(has(call("write").text, "AUDIT_LOG"));
    EXPECT_EQ(*calls, 0);
  }
}

TEST_F(PipelineTest, APageStaysWithinBothCapsWhateverItsRows) {
  for (int width = 0; width < 230; width += 7) {
    const std::string text = call("list", {{"rows", 500}, {"width", width}}).text;
    const Json page = Json::parse(text);
    ASSERT_LE(text.size(), 300);
    ASSERT_GE(page["count"], 1);
    ASSERT_EQ(page["count"], page["words"].size());
    ASSERT_EQ(page["next_offset"], 10 + page["words"].size());
    ASSERT_EQ(logged("rows").back(), page["count"]);
  }
  EXPECT_EQ(call("list", {{"rows", 2}}).text, R"({"words":["x","x"],"count":2})");
}

TEST_F(PipelineTest, WhatCannotFitIsRefused) {
  EXPECT_TRUE(has(call("list", {{"width", 400}}).text, "MAX_RESULT_BYTES (300)"));
  EXPECT_TRUE(has(call("one", {{"width", 400}}).text, "MAX_RESULT_BYTES (300)"));
  EXPECT_EQ(logged("status"), Json::array({"rejected", "rejected"}));
}

}  // namespace
}  // namespace erp_bridge
