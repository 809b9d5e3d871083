#include "tests/support/bridge.h"

#include "backends/common/text.h"

namespace erp_bridge::test {

Bridge::Bridge(Variables settings, std::vector<std::string> arguments)
    : process_({std::move(arguments), std::move(settings)}) {}

Json Bridge::call(const std::string& tool, const Json& arguments) {
  const Json response = request("tools/call", {{"name", tool}, {"arguments", arguments}});
  if (!response.contains("result") || response["result"]["isError"] == true) {
    throw std::runtime_error(tool + " " + arguments.dump() + " failed: " + response.dump());
  }
  return response["result"]["structuredContent"];
}

std::string Bridge::error_of(const std::string& tool, const Json& arguments) {
  const Json response = request("tools/call", {{"name", tool}, {"arguments", arguments}});
  if (!response.contains("result") || response["result"]["isError"] != true) {
    throw std::runtime_error(tool + " " + arguments.dump() +
                             " gave no tool error: " + response.dump());
  }
  return response["result"]["content"][0]["text"];
}

Json Bridge::request(const std::string& method, const Json& params) {
  const int id = send(method, params);
  Json response = next_message();
  if (response["id"] != id) throw std::runtime_error("out of turn: " + response.dump());
  return response;
}

int Bridge::start(const std::string& tool, const Json& arguments) {
  return send("tools/call", {{"name", tool}, {"arguments", arguments}});
}

void Bridge::cancel(int id) {
  const Json message = {
      {"jsonrpc", "2.0"}, {"method", "notifications/cancelled"}, {"params", {{"requestId", id}}}};
  process_.send(message.dump() + '\n');
}

Json Bridge::next_message() {
  const auto line = process_.read_line();
  if (!line) throw std::runtime_error("the program has ended: " + process_.errors());
  return Json::parse(*line);
}

std::vector<Json> Bridge::audit_lines() const {
  return json_lines_of(process_.home() / ".local/share/erp-bridge/audit.jsonl");
}

int Bridge::send(const std::string& method, const Json& params) {
  const Json message = {
      {"jsonrpc", "2.0"}, {"id", ++last_id_}, {"method", method}, {"params", params}};
  process_.send(message.dump() + '\n');
  return last_id_;
}

Json pluck(const Json& rows, const std::string& key) {
  Json values = Json::array();
  for (const Json& row : rows) values.push_back(row.value(key, Json()));
  return values;
}

std::vector<Json> json_lines_of(const fs::path& file) {
  const std::string text = contents_of(file);
  std::vector<Json> lines;
  for (const std::string_view line : split(text, '\n')) {
    if (!line.empty()) lines.push_back(Json::parse(line));
  }
  return lines;
}

}  // namespace erp_bridge::test
