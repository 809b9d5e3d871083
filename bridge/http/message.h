#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace erp_bridge::http {

struct Request {
  std::string_view method;
  std::string_view path;
  std::string_view body;
  std::string_view head;  // the request line and the headers, as they were sent
  std::string_view peer;  // its IP address
  std::stop_token hung_up;

  // The first of that name, without outer blanks. It holds no line break.
  std::optional<std::string_view> header(std::string_view name) const;
};

struct Response {
  int status = 200;
  std::string body;
  std::string content_type = "application/json";
  std::vector<std::pair<std::string, std::string>> headers;
};

// {"error": code, "error_description": description}, the form that OAuth clients show.
Response refusal(int status, std::string_view code, std::string_view description);

bool equal_ignoring_case(std::string_view a, std::string_view b);

}  // namespace erp_bridge::http
