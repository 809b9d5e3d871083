#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "backends/common/json_reader.h"
#include "tests/support/process.h"

namespace erp_bridge::test {

// The built program serving MCP on stdio, driven as an assistant would. `settings` are its
// environment; its data and audit log go to a scratch folder unless they say otherwise.
class Bridge {
 public:
  explicit Bridge(Variables settings, std::vector<std::string> arguments = {});

  // The tool's result. Throws if the call fails.
  Json call(const std::string& tool, const Json& arguments = Json::object());

  // The tool's message. Throws if the call succeeds.
  std::string error_of(const std::string& tool, const Json& arguments = Json::object());

  // The whole response.
  Json request(const std::string& method, const Json& params = Json::object());

  // Sends a call without waiting, and returns its id.
  int start(const std::string& tool, const Json& arguments = Json::object());
  void cancel(int id);
  Json next_message();

  std::vector<Json> audit_lines() const;
  Process& process() { return process_; }

 private:
  int send(const std::string& method, const Json& params);

  Process process_;
  int last_id_ = 0;
};

// One member of each row.
Json pluck(const Json& rows, const std::string& key);

std::vector<Json> json_lines_of(const fs::path& file);

}  // namespace erp_bridge::test
