#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "backends/common/files.h"
#include "backends/common/json_reader.h"
#include "tests/support/process.h"

namespace erp_bridge::test {

using Headers = std::map<std::string, std::string>;

struct HttpAnswer {
  int status = 0;   // 0 if the server closed the connection instead
  Headers headers;  // by lower-case name
  std::string body;

  Json json() const { return Json::parse(body); }
  std::string header(const std::string& name) const {
    return headers.contains(name) ? headers.at(name) : "";
  }
};

// One connection to a loopback port, over which any bytes can be sent.
class Client {
 public:
  // `token` goes with every request, unless it is empty. Throws if nothing listens.
  explicit Client(int port, std::string token = "");

  void send(std::string_view bytes) const;
  HttpAnswer receive();

  // `headers` add to the usual ones or replace them; an empty value leaves one out.
  std::string request_text(const std::string& start, const std::string& body = "",
                           Headers headers = {}) const;
  HttpAnswer request(const std::string& start, const std::string& body = "", Headers headers = {});

  // As a client of 2026-07-28.
  std::string mcp_text(const std::string& method, Json params = Json::object(),
                       Headers headers = {}) const;
  HttpAnswer mcp(const std::string& method, Json params = Json::object(), Headers headers = {});
  HttpAnswer call(const std::string& tool, const Json& arguments = Json::object());

 private:
  bool fill();

  Descriptor socket_;
  std::string token_;
  std::string unread_;
};

// The built program serving HTTP on a free port, with `yaml` as its settings file.
class HttpBridge {
 public:
  explicit HttpBridge(Variables settings, std::string_view yaml = "");

  int port() const { return port_; }
  Client client(std::string token = "") const { return Client(port_, std::move(token)); }
  Process& process() { return process_; }
  std::vector<Json> audit_lines() const;

 private:
  ScratchDir folder_;
  Process process_;
  int port_ = 0;
};

}  // namespace erp_bridge::test
