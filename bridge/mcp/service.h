#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "backends/common/json_reader.h"
#include "bridge/access/caller.h"

namespace erp_bridge::mcp {

struct ToolAnnotations {
  bool read_only = true;
  bool destructive = false;
  bool idempotent = true;
  bool open_world = false;
};

struct ToolListing {
  std::string name;
  std::string title;
  std::string description;
  ToolAnnotations annotations;
  // These three are JSON objects.
  std::string input_schema;
  std::string output_schema;
  std::string example_arguments;
  std::string view_uri;  // of its MCP Apps view, if it has one
};

struct ToolResult {
  enum class Kind { kSuccess, kFailure, kUnknownTool };

  Kind kind = Kind::kSuccess;
  std::string text;                    // a JSON object on success, else a message
  std::optional<Scope> missing_scope;  // if that is why it failed
};

// The caller's token is not good for this. Over HTTP, the client is told to sign in for more.
class MissingScope : public Refusal {
 public:
  explicit MissingScope(Scope missing)
      : Refusal("This needs the scope {}, which your token does not have.", name_of(missing)),
        scope(missing) {}

  Scope scope;
};

struct ResourceListing {
  std::string uri;  // or an RFC 6570 template
  std::string name;
  std::string description;
  std::string mime_type;
  bool is_template = false;
};

struct ResourceContent {
  std::string mime_type;
  std::string text;
  std::string meta;  // a JSON object, or empty
};

struct PromptArgument {
  std::string name;
  std::string description;
  bool required = false;
};

struct PromptListing {
  std::string name;
  std::string title;
  std::string description;
  std::vector<PromptArgument> arguments;
};

struct PromptText {
  std::string description;
  std::string text;  // the user's message
};

// All that the protocol knows of what it serves. Called from many threads at once.
class Service {
 public:
  virtual ~Service() = default;

  virtual std::string instructions(const Caller& caller) const = 0;

  // In a stable order.
  virtual std::vector<ToolListing> list_tools(const Caller& caller) const = 0;

  // Does not throw. Should return soon after `stop` is requested.
  virtual ToolResult call_tool(const Caller& caller, std::string_view name, JsonView arguments,
                               std::stop_token stop) = 0;

  virtual std::vector<ResourceListing> list_resources(const Caller& caller) const = 0;

  // Throws Refusal if there is no such resource, and Error if it cannot be read.
  virtual ResourceContent read_resource(const Caller& caller, std::string_view uri,
                                        std::stop_token stop) = 0;

  virtual std::vector<PromptListing> list_prompts(const Caller& caller) const = 0;

  // Throws Refusal if there is no such prompt or the arguments are wrong, and otherwise Error.
  virtual PromptText get_prompt(const Caller& caller, std::string_view name, JsonView arguments,
                                std::stop_token stop) = 0;
};

}  // namespace erp_bridge::mcp
