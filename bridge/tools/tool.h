#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "backends/common/deadline.h"
#include "backends/common/json_reader.h"
#include "backends/privacy/policy.h"
#include "bridge/access/caller.h"

namespace erp_bridge {

struct ResultLimits {
  int64_t max_rows = 0;
  int64_t max_bytes = 0;
};

// What a handler knows of the call that it serves.
struct Context {
  const Caller& caller;
  const privacy::Policy& privacy;
  Deadline deadline;
  ResultLimits limits;

  // How many rows to fetch for a caller who asked for `limit`.
  int64_t page_size(int64_t limit) const { return std::min(limit, limits.max_rows); }
};

enum class Effect {
  kReads,
  kAddsOwnData,     // the bridge's own, such as tasks
  kChangesOwnData,  // to a value given, so that a repeat changes nothing
  kWritesErp,       // not offered while READONLY holds
};

// A page that shows a tool's result in hosts that have MCP Apps. Several tools may share one.
struct View {
  std::string uri;  // ui://…
  std::string name;
  std::string description;
  std::string_view html;  // one document with its scripts and styles inline; must stay alive
  std::string meta;       // its `_meta`, such as {"ui":{"prefersBorder":true}}, or empty
};

struct ToolInfo {
  std::string name;
  std::string title;
  std::string description;
  // Arguments, as JSON, that succeed on the demo when the tools are called in their listed order.
  // The end-to-end test, the benchmark and `call` all use them.
  std::string example = "{}";
  Effect effect = Effect::kReads;
  Timeout timeout;
  std::optional<View> view;
  // The tables that every call reads, if that is known. A role must grant them as well as the tool.
  std::vector<std::string> tables;
};

struct ToolOutput {
  std::string json;
  size_t rows = 0;
};

// A tool with its types erased. make_tool() builds one.
struct Tool {
  ToolInfo info;
  std::function<std::string()> input_schema;
  std::function<std::string()> output_schema;
  // Called from many threads. Throws Refusal or Error.
  std::function<ToolOutput(const Context&, JsonView arguments)> run;
};

}  // namespace erp_bridge
